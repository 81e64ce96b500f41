"""The bundled data sets. README.md in this folder gives their credit and terms."""
