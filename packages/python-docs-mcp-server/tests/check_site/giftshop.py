from shop import Cart


class GiftCart(Cart):
    def wrap(self): ...
