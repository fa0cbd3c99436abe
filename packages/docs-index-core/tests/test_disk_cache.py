import os
import random
from concurrent.futures import ThreadPoolExecutor

from docs_index_core.disk_cache import DiskCache, files_stamp


def test_a_value_is_found_by_its_key_and_version_alone(tmp_path):
    DiskCache(tmp_path, 1).put(("a", "\udcff"), {"b": (1, b"c")})
    assert DiskCache(tmp_path, 1).get(("a", "\udcff")) == {"b": (1, b"c")}
    assert DiskCache(tmp_path, 1).get("a") is DiskCache(tmp_path, 2).get(("a", "\udcff")) is None


def test_no_damaged_value_is_given(tmp_path):
    cache, chance = DiskCache(tmp_path, 1), random.Random(1)
    cache.put("a", list(range(50)))
    [file] = tmp_path.iterdir()
    sound = file.read_bytes()
    for place in range(len(sound)):
        flipped = sound[:place] + bytes([sound[place] ^ chance.randint(1, 255)]) + sound[place + 1 :]
        for damaged in (flipped, sound[:place]):
            file.write_bytes(damaged)
            assert cache.get("a") is None


def test_a_folder_that_cannot_be_made_keeps_nothing(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file/folder", 1)
    cache.put("a", 1)
    assert cache.get("a") is None


def test_it_stays_within_its_limit_though_each_run_writes_little(tmp_path):
    for number in range(1000):
        DiskCache(tmp_path, 1, max_bytes=10**6).put(number, bytes(10_000))
    assert 500_000 < sum(file.stat().st_size for file in tmp_path.iterdir()) <= 10**6
    assert DiskCache(tmp_path, 1).get(999)


def test_writers_at_once_give_a_whole_value_or_none(tmp_path):
    def write_and_read(number):
        cache = DiskCache(tmp_path, 1)
        cache.put("a", [number] * 10_000)
        return cache.get("a") or [0] * 10_000

    with ThreadPoolExecutor(4) as pool:
        assert all(value == value[:1] * 10_000 for value in pool.map(write_and_read, range(100)))
    assert len(list(tmp_path.iterdir())) == 1


def test_a_stamp_follows_files_and_the_names_in_folders(tmp_path):
    file = tmp_path / "a"
    paths = [str(file), f"{tmp_path}{os.sep}"]
    stamps = [files_stamp(paths)]
    for change in (lambda: file.write_text("1"), lambda: file.write_text("12"), (tmp_path / "b").touch):
        change()
        os.utime(file, (1, 1))
        stamps.append(files_stamp(paths))
        assert files_stamp(paths) == stamps[-1]
    assert len(set(stamps)) == 4


def test_a_file_that_has_only_just_changed_is_not_trusted(tmp_path):
    (tmp_path / "a").touch()
    assert files_stamp([str(tmp_path / "a")]) != files_stamp([str(tmp_path / "a")])
