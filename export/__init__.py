"""The toolchain: trains the models and converts them to a pack. Run it as `python -m export`."""

# Importing the product turns ONNX Runtime's telemetry off before any library here can load it.
import aes_offline  # noqa: F401
