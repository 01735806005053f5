"""From a LaTeX source to blocks of prose. No TeX is run."""
