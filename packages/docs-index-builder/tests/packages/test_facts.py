"""What the checker is told. Claims of absence are held to running the same source."""

import pytest

from docs_index_core.api import Instance, Missing

REFUSE = "\n    raise AttributeError(name)"


@pytest.mark.parametrize(
    "source",
    [
        "globals()['ma' + 'de'] = 1",
        "g = globals()\ng.update(made=1)",
        "def _add(name):\n    globals()[name] = 1\n_add('made')",
        "def _add():\n    global made\n    made = 1\n_add()",
        "import sys\nsetattr(sys.modules[__name__], 'ma' + 'de', 1)",
        "exec('made = 1')",
        "for name in ['made']:\n    locals()[name] = 1",
        "def __getattr__(name):\n    return 1",
        f"def __getattr__(name):\n    if len(name) == 4:\n        return 1{REFUSE}",
        f"_T = {{}}\n_T.update(made=1)\ndef __getattr__(name):\n    if name in _T:\n        return 1{REFUSE}",
        (
            f"_T = {{'a': 1}}\nfor k in ['made']:\n    _T[k] = 1\ndef __getattr__(name):\n"
            f"    if name in _T:\n        return 1{REFUSE}"
        ),
    ],
)
def test_a_name_that_a_module_makes_is_never_called_absent(packages, source):
    found = packages(source).find("shop.made")
    assert not isinstance(found, Missing) or found.completeness == "open"


@pytest.mark.parametrize(
    "source",
    [
        "class A:\n    def __init__(self):\n        if True:\n            self.x, self.made = 1, print",
        "class A:\n    def __init__(self):\n        setattr(self, 'ma' + 'de', print)",
        "class A:\n    def __init__(self):\n        self.__dict__.update(made=print)",
        "class A:\n    def __getattr__(self, name):\n        return print",
        "class A: ...\nA.made = print",
        "class A: ...\nfor name in ['made']:\n    setattr(A, name, print)",
        "def add(cls):\n    setattr(cls, 'ma' + 'de', print)\n    return cls\n@add\nclass A: ...",
        "def add(cls):\n    setattr(cls, 'ma' + 'de', print)\nclass A: ...\nadd(A)",
        (
            "class M(type):\n    def __new__(m, n, b, d):\n"
            "        return super().__new__(m, n, b, {'made': print})\nclass A(metaclass=M): ..."
        ),
        "class A(type('B', (), {'made': print})): ...",
    ],
)
def test_a_member_that_a_class_gets_is_never_called_absent(packages, source):
    namespace = {}
    exec(source, namespace)
    assert namespace["A"]().made
    shop = packages(source)
    found = shop.member(Instance(shop.find("shop.A"), is_exact=True), "made")
    assert not isinstance(found, Missing) or found.completeness == "open"


def test_plain_namespaces_are_complete(packages):
    source = """
        from .cards import *
        __locals = locals()
        for name in ['Cart']:
            __locals[name].__module__ = 'shop'
        class Cart(dict): ...
        class Trolley(Cart):
            def push(self): ...
    """
    shop = packages(source, {"shop/cards.py": "def swipe(): ..."})
    cart = shop.find("shop.Cart")
    assert shop.find("shop.gone").completeness == shop.module("shop.gone").completeness == "complete"
    missing = shop.member(Instance(cart, is_exact=True), "push")
    assert (missing.completeness, missing.foreign_bases) == ("complete", ("builtins.dict",))
    assert shop.member(Instance(cart), "push").completeness == "open"
    assert shop.find("absent.x") is None


def test_a_modules_getattr_explains_removed_names_and_warns_of_old_ones(packages):
    source = """
        import warnings
        _GONE = {'cheque': 'Use `card`.'}
        def card(): ...
        def __getattr__(name):
            if name == 'plastic':
                warnings.warn(f'{name!r} is deprecated.', DeprecationWarning)
                return card
            if name in _GONE:
                raise AttributeError(f'{name} was removed. {_GONE[name]}')
            raise AttributeError(f'module {__name__} has no attribute {name}')
    """
    shop = packages(source)
    assert shop.find("shop.cheque").explanation == "cheque was removed. Use `card`."
    assert (shop.find("shop.other").completeness, shop.find("shop.other").explanation) == ("complete", "")
    old = shop.find("shop.plastic")
    assert (old.path, old.deprecation.advice, old.deprecation.when) == (
        "shop:card",
        "'plastic' is deprecated.",
        "accessed",
    )
    assert shop.find("shop.card").deprecation is None


@pytest.mark.parametrize(
    ("decorator", "is_certain"),
    [
        ("def d(f): return f", True),
        ("def d(f):\n    def w(*a, **k): return f(*a, **k)\n    return w", True),
        (
            (
                "def d(f):\n    def w(*a, **k):\n        k.pop('old', 0)\n        return f(*a, **k)\n"
                "    return w"
            ),
            False,
        ),
        ("def d(f):\n    def w(*a, **k): return f(1, *a, **k)\n    return w", False),
        ("from elsewhere import d", False),
    ],
)
def test_a_decorator_leaves_a_signature_certain_only_if_it_plainly_does(packages, decorator, is_certain):
    shop = packages(f"{decorator}\n@d\ndef pay(amount): ...")
    assert shop.call(shop.find("shop.pay")).is_certain == is_certain


def test_keywords_that_are_only_refused_are_not_taken(packages):
    shop = packages("def pay(amount, **rest):\n    if rest:\n        raise TypeError(rest)")
    assert [each.name for each in shop.call(shop.find("shop.pay")).signatures[0].parameters] == ["amount"]


def test_calls_leave_out_what_python_supplies(packages):
    source = """
        from dataclasses import dataclass
        @dataclass
        class Cart:
            owner: str
            size: int = 0
            def add(self, item, /, *, count=1): ...
            @classmethod
            def empty(cls, owner): ...
    """
    shop = packages(source)
    cart = shop.find("shop.Cart")

    def names(callee, receiver=None):
        call = shop.call(callee, receiver)
        assert call.is_certain
        return [each.name for each in call.signatures[0].parameters]

    assert names(cart) == ["owner", "size"]
    assert names(shop.member(cart, "add"), Instance(cart)) == ["item", "count"]
    assert names(shop.member(cart, "add"), cart) == ["self", "item", "count"]
    assert names(shop.member(cart, "empty"), cart) == ["owner"]


@pytest.mark.parametrize(
    ("definition", "returned"),
    [
        ("def go(self) -> 'Till': ...", "shop:Till"),
        ("def go(self) -> Optional[Alias]: ...", "shop:Till"),
        ("def go(self): return Till()", "shop:Till"),
        ("def go(self) -> Self: ...", "shop:Trolley"),
        ("def go(self: T) -> T: ...", "shop:Trolley"),
        ("def go(self) -> Till | int: ...", None),
        ("def go(self) -> list[Till]: ...", None),
        ("async def go(self) -> Till: ...", None),
        ("@contextmanager\n    def go(self) -> Till: ...", None),
    ],
)
def test_the_class_of_a_result(packages, definition, returned):
    shop = packages(
        f"class Till: ...\nAlias = Till[int]\nclass Cart:\n    {definition}\nclass Trolley(Cart): ..."
    )
    trolley = shop.result(shop.find("shop.Trolley"))
    result = shop.result(shop.member(trolley, "go"), trolley)
    assert (result and result.of.path) == returned


WARN = "warnings.warn('Use card.', DeprecationWarning)"


@pytest.mark.parametrize(
    ("source", "whole", "arguments"),
    [
        ("@deprecated('Use card.')\ndef pay(): ...", "Use card.", {}),
        ("@_api.deprecated('3.1', alternative='card')\ndef pay(): ...", "Use card instead.", {}),
        ("@_api.deprecated('3.1', pending=True)\ndef pay(): ...", None, {}),
        (f"def pay():\n    {WARN}", "Use card.", {}),
        (f"def pay(x):\n    if x: return\n    {WARN}", None, {}),
        (f"def old(f):\n    def w():\n        {WARN}\n    return w\n@old\ndef pay(): ...", "", {}),
        ("def pay(x):\n    _check_deprecation(x)", None, {}),
        (f"def pay(x=None):\n    if x is not None:\n        {WARN}", None, {"x": "Use card."}),
        (f"def pay(x=None):\n    if x is not None and not x:\n        {WARN}", None, {}),
        (f"def pay(x=None):\n    if isinstance(x, str):\n        {WARN}", None, {}),
        (
            f"def _go(**kw):\n    if 'x' in kw:\n        {WARN}\ndef pay(**kw):\n    return _go(**kw)",
            None,
            {"x": "Use card."},
        ),
        ("@rename_parameter('2', 'x', 'y')\ndef pay(y): ...", None, {"x": "Use `y` instead."}),
        ("def pay():\n    '''Pays.\n\n    .. deprecated:: 2.0\n       Use card.\n    '''", "Use card.", {}),
        (
            "def pay():\n    '''Pays.\n\n    .. deprecated:: 2.0\n       Passing a list will fail.\n    '''",
            None,
            {},
        ),
        (
            (
                "def pay(x):\n    '''Pays.\n\n    x : int\n        .. deprecated:: 2.0\n"
                "           Use y.\n    '''"
            ),
            None,
            {"x": "Use y."},
        ),
    ],
)
def test_deprecations(packages, source, whole, arguments):
    shop = packages(source)
    pay = shop.find("shop.pay")
    assert (pay.deprecation and pay.deprecation.advice) == whole
    assert {each.name: each.deprecation.advice for each in shop.call(pay).deprecated_arguments} == arguments


def test_a_long_class_with_a_long_method_keeps_every_name(packages):
    parameters = [f"option_{number}" for number in range(300)]
    methods = "".join(f"    def method_{number}(self): ...\n" for number in range(300))
    shop = packages(f"class Cart:\n{methods}    def add(self, {', '.join(parameters)}): ...\n")
    cart = shop.find("shop.Cart")
    assert len(shop.member_names(cart)) == 301
    [signature] = shop.call(shop.find("shop.Cart.add")).signatures
    assert [each.name for each in signature.parameters] == ["self", *parameters]
