"""`phasetrack doctor`: checks of the rig, and the support bundle."""
