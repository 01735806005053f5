"""How results are kept on disk, published and compared."""
