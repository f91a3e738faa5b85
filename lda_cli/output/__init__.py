"""Text and files for people and other tools: the log, heaps, tables, exports, the report."""
