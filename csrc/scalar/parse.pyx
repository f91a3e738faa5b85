"""Parsers for count files. Each takes whole lines of UTF-8 and returns NumPy arrays."""
from libc.math cimport floor
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport strtod

import numpy

cdef int64_t MOST = 2147483647


class Malformed(Exception):
    """args: the line within the block, from 0, and what is wrong with it."""


cdef struct Cursor:
    const char* at  # the text ends in a line break, then Python's closing NUL
    const char* field
    int64_t line


cdef inline bint is_digit(char c) noexcept nogil:
    return c >= b'0' and c <= b'9'


cdef inline bint is_gap(char c) noexcept nogil:
    return c == b' ' or c == b'\t' or c == b',' or c == b';'


cdef inline bint ends_fields(const char* p) noexcept nogil:
    return p[0] == b'\n' or p[0] == b'#' or p[0] == b'%' or (p[0] == b'/' and p[1] == b'/')


cdef inline bint next_field(Cursor* cursor) noexcept nogil:
    while is_gap(cursor.at[0]):
        cursor.at += 1
    cursor.field = cursor.at
    return not ends_fields(cursor.at)


cdef inline void next_line(Cursor* cursor) noexcept nogil:
    while cursor.at[0] != b'\n':
        cursor.at += 1
    cursor.at += 1
    cursor.line += 1


cdef int fail(const Cursor* cursor, str problem) except -1:
    raise Malformed(cursor.line, problem)


cdef int fail_field(const Cursor* cursor, str problem) except -1:
    cdef Py_ssize_t n = 0
    while n < 40 and cursor.field[n] != b'\n' and not is_gap(cursor.field[n]):
        n += 1
    return fail(cursor, f"{cursor.field[:n].decode(errors='replace')!r}: {problem}")


cdef inline int64_t whole_number(Cursor* cursor, str name) except -1:
    cdef const char* p = cursor.at
    cdef int64_t value = 0
    while is_digit(p[0]) and value <= MOST:
        value = 10 * value + (p[0] - 48)
        p += 1
    if p != cursor.at and value <= MOST and (p[0] == b' ' or p[0] == b':' or p[0] == b'\n'):
        cursor.at = p
        return value
    return unusual_number(cursor, name)


cdef int64_t unusual_number(Cursor* cursor, str name) except -1:
    """A number such as 1.0 or 1e3, one before another separator, or a mistake."""
    cdef char* end
    cdef const char* p = cursor.at
    if is_gap(p[0]) or p[0] == b'\n' or p[0] == b':':
        fail_field(cursor, f"the {name} is missing; is the line cut off?")
    while is_digit(p[0]) or p[0] in b'.eE+-':
        p += 1
    cdef double value = strtod(cursor.at, &end)
    if end != p or p == cursor.at or not (is_gap(p[0]) or p[0] == b':' or ends_fields(p)):
        fail_field(cursor, f"the {name} is not a number")
    if value < 0:
        fail_field(cursor, f"the {name} is negative")
    if value > MOST:
        fail_field(cursor, f"the {name} is too large; the limit is {MOST}")
    if value != floor(value):
        fail_field(cursor, f"the {name} is not a whole number")
    cursor.at = p
    return <int64_t>value


cdef inline int64_t known_id(
    Cursor* cursor, str name, int base, const uint8_t* known, int64_t limit, str source
) except -1:
    cdef int64_t value = whole_number(cursor, name) - base
    if value < 0 or value >= limit or (known != NULL and not known[value]):
        fail_field(cursor, f"{name} {value + base} is {source}")
    return value


def entry_lines(bytes text, word_ids, tag_ids):
    """Parse `N id:count[:tag] ...` lines into starts, words, counts and tags.

    Tags are None, and not required, unless `tag_ids` is given. Entries of count 0 are dropped.
    """
    # An entry takes four bytes or more, and a line two. Pages that stay untouched cost nothing.
    cdef Py_ssize_t room = len(text) // 4 + 1, n = 0, d = 0
    cdef bint tagged = tag_ids is not None
    arrays = [numpy.empty(len(text) // 2 + 1, numpy.int64)]
    arrays += [numpy.empty(size, numpy.int32) for size in (room, room, room * tagged)]
    cdef int64_t[::1] starts = arrays[0]
    cdef int32_t[::1] words = arrays[1], counts = arrays[2], tags = arrays[3]
    cdef const uint8_t* known_words = known_of(word_ids)
    cdef const uint8_t* known_tags = known_of(tag_ids) if tagged else NULL
    cdef int64_t n_words = word_ids.limit, n_tags = tag_ids.limit if tagged else 0
    cdef str outside_words = word_ids.outside, outside_tags = tag_ids.outside if tagged else ""
    cdef Cursor cursor = Cursor(text, text, 0)
    cdef const char* end = cursor.at + len(text)
    cdef int64_t stated, found, word, count
    starts[0] = 0
    while cursor.at < end:
        if next_field(&cursor):
            stated, found = whole_number(&cursor, "number of entries"), 0
            if cursor.at[0] == b':':
                fail_field(&cursor, "a line starts with its number of entries")
            while next_field(&cursor):
                word = known_id(&cursor, "word id", 0, known_words, n_words, outside_words)
                if cursor.at[0] != b':':
                    fail_field(&cursor, "expected id:count; is the line cut off?")
                cursor.at += 1
                count = whole_number(&cursor, "count")
                if cursor.at[0] == b':':
                    cursor.at += 1
                    if tagged:
                        tags[n] = known_id(&cursor, "tag", 0, known_tags, n_tags, outside_tags)
                    else:
                        whole_number(&cursor, "tag")
                    if cursor.at[0] == b':':
                        fail_field(&cursor, "expected id:count or id:count:tag")
                elif tagged:
                    fail_field(&cursor, "the tag is missing; for a corpus without tags, use `est`")
                words[n], counts[n] = word, count
                n += count > 0
                found += 1
            if found != stated:
                fail(&cursor, f"the line says it has {stated} entries but has {found}")
            d += 1
            starts[d] = n
        next_line(&cursor)
    return arrays[0][: d + 1], arrays[1][:n], arrays[2][:n], arrays[3][:n] if tagged else None


def triple_lines(bytes text, int64_t n_documents, word_ids, bint has_counts, int64_t most_lines):
    """Parse `document word count` lines, whose ids start at 1, into rows of an array."""
    array = numpy.empty((len(text) // 4 + 1, 3), numpy.int32)
    cdef int32_t[:, ::1] triples = array
    cdef const uint8_t* known = known_of(word_ids)
    cdef int64_t n_words = word_ids.limit
    cdef str outside_words = word_ids.outside
    cdef str outside_documents = f"outside the header's 1 to {n_documents}"
    cdef Cursor cursor = Cursor(text, text, 0)
    cdef const char* end = cursor.at + len(text)
    cdef Py_ssize_t n = 0
    while cursor.at < end:
        if next_field(&cursor):
            if n == most_lines:
                fail(&cursor, "there are more entries than the header says")
            triples[n, 0] = known_id(&cursor, "document", 1, NULL, n_documents, outside_documents)
            next_field(&cursor)
            triples[n, 1] = known_id(&cursor, "word id", 1, known, n_words, outside_words)
            next_field(&cursor)
            triples[n, 2] = whole_number(&cursor, "count") if has_counts else 1
            if next_field(&cursor):
                fail_field(&cursor, "the line has too many fields")
            n += 1
        next_line(&cursor)
    return array[:n]


cdef const uint8_t* known_of(ids) except? NULL:
    cdef const uint8_t[::1] known = ids.known
    if known is None:
        return NULL
    return &known[0]
