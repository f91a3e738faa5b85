"""Limits on input, each well above what real corpora need. docs/limits.md lists them."""

MOST_TOPICS = 20_000
MOST_WORDS = 10_000_000
MOST_TAGS = 65_536
MOST_COUNT = 2**31 - 1
MOST_DOCUMENTS = 1_000_000_000
MOST_EMPTY_DOCUMENTS = 10_000_000  # that a header may promise beyond its entries
MOST_UNUSED_IDS = 1 << 21  # that no entry uses and no vocabulary names; each takes memory
MOST_LINE_CHARACTERS = 1 << 27
MOST_SAMPLED_TOKENS = 10_000_000  # in one document, for methods that keep state per token

# Text compresses five to twenty times. A file may pass this ratio only while it is small.
MOST_COMPRESSION_RATIO = 400
UNCHECKED_DECOMPRESSED_BYTES = 1 << 28

PRIOR_RANGE = (1e-8, 1e4)  # alpha, and eta unless it is zero
