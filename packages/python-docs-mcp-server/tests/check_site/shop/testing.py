from ._cart import Email, ShopTest

__all__ = ["Email", "ShopTest"]
