"""The bundled data sets, with their credit and terms in README.md."""
