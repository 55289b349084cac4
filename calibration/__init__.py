"""Camera pixels, table millimetres and projector pixels. Private."""
