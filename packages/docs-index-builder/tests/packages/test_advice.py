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
