import warnings

warnings.warn("shop.legacy is deprecated.", DeprecationWarning, stacklevel=2)
