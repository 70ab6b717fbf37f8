"""thinc architectures around the torch layers."""
