"""A package's own words about what it deprecates or has removed, and its docs in unusual places."""

import pytest

ADVICE = "Cart.pay is deprecated. Use `card`."


@pytest.mark.parametrize(
    "argument",
    [
        "f'{type(self).__name__}.pay is deprecated. Use `card`.', FutureWarning",
        "'%s.pay is deprecated. Use `%s`.' % (self.__class__.__name__, NEW), FutureWarning",
        "TEXT, DeprecationWarning",
        "WARNING",
        f"{ADVICE!r}, FutureWarning, stacklevel=LEVEL",
    ],
)
def test_a_warnings_words_are_worked_out(packages, argument):
    source = f"""
        from .deprecated import LEVEL, TEXT, WARNING
        NEW = 'card'
        class Cart:
            def pay(self):
                warnings.warn({argument})
    """
    shop = packages(source, {"shop/deprecated.py": f"TEXT = {ADVICE!r}\nWARNING = RemovedIn2(TEXT)"})
    assert shop.find("shop.Cart.pay").deprecation.advice == ADVICE


def test_a_hook_is_followed_through_choices_loops_and_tables_with_stubs(packages):
    source = """
        from ._gone import GONE
        def __getattr__(name):
            if name in GONE:
                hint = GONE[name]
                raise AttributeError('Gone.' if hint is None else f'Gone; {hint}')
            if name != 'pay':
                raise AttributeError(name)
            warnings.warn('pay is deprecated here.', DeprecationWarning)
            for module in ['_new']:
                return getattr(import_module(f'shop.{module}'), name)
    """
    files = {
        "shop/_gone.py": "GONE = {'cash': 'use `card`', 'coin': None}",
        "shop/_gone.pyi": "GONE: dict = ...",
        "shop/_new.py": "def pay(): ...",
    }
    shop = packages(source, files)
    assert [shop.find(f"shop.{name}").explanation for name in ("cash", "coin")] == [
        "Gone; use `card`",
        "Gone.",
    ]
    assert shop.find("shop.pay").deprecation.advice == "pay is deprecated here."


def test_keywords_that_are_refused_or_taken_with_a_warning(packages):
    source = """
        _TIP = Removed(name='tip', hint='Add it to the price.')
        @removed_parameters(Renamed(name='sum', new_name='total', removed_in='2.0'), _TIP)
        def pay(total, cash=False, **extra):
            cheque = extra.pop('cheque', None)
            if cheque is not None:
                raise UserError('`cheque` is removed, use `card`')
            coins = extra.pop('coins', None)
            if coins is not None:
                warn('`coins` is deprecated', DeprecationWarning)
            if cash:
                raise UserError('cash is no longer supported')
    """
    shop = packages(source)
    call = shop.call(shop.find("shop.pay"))
    assert {each.name: each.deprecation.advice for each in call.removed_arguments} == {
        "cheque": "`cheque` is removed, use `card`",
        "sum": "Use `total` instead.",
        "tip": "Add it to the price.",
    }
    assert [each.name for each in call.deprecated_arguments] == ["coins"]


def test_a_front_has_the_docs_and_the_deprecations_of_its_method(packages):
    source = """
        class Cart:
            @deprecated('2.1', 'Do not pay.')
            @rename_parameter('2.0', 'sum', 'total')
            def pay(self, total): 'Pays in cash.'
        def pay(total):
            return _apply(Cart.pay, total)
        @_copy_docstring_and_deprecators(Cart.pay)
        def settle(total): ...
    """
    shop = packages(source)
    assert "Do not pay." in shop.read("shop.pay").text
    assert "Pays in cash." in shop.read("shop.pay").text
    assert [each.name for each in shop.call(shop.find("shop.settle")).deprecated_arguments] == ["sum"]


def test_docs_in_comments_and_annotations(packages):
    source = """
        # Copyright the shop and its heirs
        FIRST = 1
        # How many items a cart may hold.
        LIMIT = 5
        # old = compute the limit
        OTHER = 6
        owner: Annotated[str, Doc('Who runs it.')] = ''
    """
    shop = packages(source)
    texts = [shop.read(f"shop.{name}").text.partition("\n\n")[2] for name in ("FIRST", "LIMIT", "OTHER")]
    assert texts == ["", "How many items a cart may hold.", ""]
    assert shop.read("shop.owner").text == "#### `shop.owner: str = ''`\n\nWho runs it."


def test_a_long_list_of_inherited_names_points_to_the_base(packages):
    methods = "".join(f"    def m{number}(self): 'Text.'\n" for number in range(40))
    text = packages(f"class Base:\n{methods}class Cart(Base): ...").read("shop.Cart").text
    assert "Inherited from `shop.Base`: `m0`, " in text
    assert "`m11` and 28 more." in text


def test_docs_that_a_table_fills_in_or_a_field_describes(packages):
    source = """
        _filler = filldoc({'how': 'in cash'})
        @_filler
        def pay(total: Annotated[int, Field(description='In cents.')]): 'Pays %(how)s. DATA_PLACEHOLDER'
    """
    text = packages(source).read("shop.pay").text
    assert text.startswith("#### `shop.pay(total: int)`\n\nPays in cash.")
    assert "- `total`: In cents." in text
    assert "PLACEHOLDER" not in text


def test_a_stubs_function_has_the_docs_that_the_source_attaches(packages):
    source = "def pay(): ...\npay.__doc__ = 'Pays in cash.'\npay = wrap(pay)"
    assert "Pays in cash." in packages(source, {"shop/__init__.pyi": "def pay(): ..."}).read("shop.pay").text


@pytest.mark.parametrize(
    ("source", "ways"),
    [
        ("@make_keyword_only('3.10', 'tip')\ndef pay(total, cash=1, tip=0): ...", [("tip", "by position")]),
        (
            "@deprecate_nonkeyword_arguments(allowed_args=['total'])\ndef pay(total, tip): ...",
            [("tip", "by position")],
        ),
        (
            "@deprecate_nonkeyword_arguments(version='2')\ndef pay(total, tip=0): ...",
            [("tip", "by position")],
        ),
        ("@deprecate_nonkeyword_arguments(allowed_args=made())\ndef pay(total, tip=0): ...", []),
        ("@_deprecate_positional_args\ndef pay(total, cash=1, *, tip=0): ...", [("tip", "by position")]),
        (
            "def pay(tip='warn'):\n    if tip == 'warn':\n        warn('The default value 0 will change')",
            [("tip", "omitted")],
        ),
        ("def pay(tip=None):\n    tip = f()\n    if tip is None:\n        warn('It is deprecated.')", []),
        ("def pay(tip=None):\n    if tip is None and f():\n        warn('It is deprecated.')", []),
    ],
)
def test_ways_of_giving_an_argument_that_warn(packages, source, ways):
    shop = packages(source)
    call = shop.call(shop.find("shop.pay"))
    assert [(each.name, each.how) for each in call.deprecated_ways] == ways
    assert not call.deprecated_arguments


def test_an_old_keyword_that_is_taken_in_silence_is_neither_deprecated_nor_refused(packages):
    shop = packages("@_rename_parameter('mode', 'method')\ndef pay(method): ...")
    call = shop.call(shop.find("shop.pay"))
    assert not (call.deprecated_arguments or call.is_certain)


@pytest.mark.parametrize(("bound", "result"), [("TypeVar('F')", "shop.Cart"), ("Callable[..., Any]", None)])
def test_a_decorator_that_is_said_to_keep_the_type_keeps_the_result(packages, bound, result):
    source = f"""
        F = {bound}
        def checked(*tests) -> Callable[[F], F]:
            return make(tests)
        class Cart: ...
        @checked(1)
        def cart() -> Cart: ...
    """
    shop = packages(source)
    found = shop.result(shop.find("shop.cart"))
    assert (found and found.of.name) == result


def test_a_name_that_only_a_stub_declares_has_its_hooks_warning(packages):
    source = """
        def __getattr__(name):
            if name == 'Old':
                warnings.warn('Old is deprecated.', DeprecationWarning)
                return 1
            raise AttributeError(name)
    """
    shop = packages(source, {"shop/__init__.pyi": "class Old: ..."})
    assert shop.find("shop.Old").deprecation.advice == "Old is deprecated."


def test_a_package_that_re_exports_its_names_is_no_shell_for_an_importer(packages):
    files = {"shop/loaders.py": "import sys\ndef load(name):\n    sys.modules[name] = 1"}
    assert packages("from .loaders import load as load", files).find("shop.gone").completeness == "complete"
