"""The concrete meaning: runs protocols and compilers in a small world, with fractions."""
