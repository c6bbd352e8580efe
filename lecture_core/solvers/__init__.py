"""Fast routes to the optima that the library defines: one module or folder a method, over ``shared``."""
