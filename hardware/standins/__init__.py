"""The far ends of real drivers, which can be made to fail: for the tests and the soak. Private."""
