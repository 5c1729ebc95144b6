from dataclasses import field, replace

from ldslint.base.frozen import frozen


@frozen
class Size:
    width: int
    height: int = 1
    name: str = field(default="", compare=False)


@frozen
class Place:
    width: int
    height: int = 1


@frozen
class Nothing:
    pass


def test_values_are_equal_by_their_class_and_compared_fields():
    assert len({Size(2), Size(2, 1, "named"), Nothing(), Nothing()}) == 2
    assert Size(2) != Size(2, 2)
    assert Size(2) != Place(2)
    assert Size(2) != (2, 1)


def test_a_value_is_printed_and_replaced_as_a_dataclass_is():
    assert repr(replace(Size(2), name="a")) == "Size(width=2, height=1, name='a')"
