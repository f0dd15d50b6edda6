package dev.unstale.mapping;

/** The text of a mapping file, and its name as messages show it. */
public record MappingFile(String name, String text) {}
