"""The OpenVINO back end for encoders on a CPU."""
