"""Float models to the pack: export, quantize, calibrate and check."""
