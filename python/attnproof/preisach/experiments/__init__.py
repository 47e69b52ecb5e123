"""The experiments of the Preisach paper, which itself runs none."""
