"""The bundled `.por` theories: data only."""
