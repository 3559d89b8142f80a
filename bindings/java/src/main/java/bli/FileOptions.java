// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

import java.util.TreeMap;

/** How one file is read or written. */
public final class FileOptions extends Settings<FileOptions> {
    public static final FileOptions DEFAULT = new FileOptions(new TreeMap<>());
    private static final long serialVersionUID = 1;

    /** The format of a file of sentence pairs. */
    public enum BitextFormat {
        /** The default: by its extension or first bytes. */
        AUTO,
        /** `source ||| target`, or tab-separated columns. */
        LINES,
        /** A spreadsheet's export, with commas, semicolons or tabs. */
        CSV,
        /** gettext. */
        PO,
        /** TMX, or XLIFF 1.2 or 2. */
        XML,
    }

    private FileOptions(TreeMap<String, Object> values) {
        super(values);
    }

    @Override
    FileOptions create(TreeMap<String, Object> changed) {
        return new FileOptions(changed);
    }

    /** The source language, such as de, for files and models that have several, and for the files that are written. */
    public FileOptions withSourceLanguage(String value) {
        return withLabel("source_language", value);
    }

    /** The target language. */
    public FileOptions withTargetLanguage(String value) {
        return withLabel("target_language", value);
    }

    /** Read a malformed line as blank, and count it. */
    public FileOptions withKeepGoing(boolean value) {
        return with("keep_going", value);
    }

    /** The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252. */
    public FileOptions withEncoding(String value) {
        return withLabel("encoding", value);
    }

    /** The format of a file of sentence pairs. Default: by its extension or first bytes. */
    public FileOptions withBitextFormat(FileOptions.BitextFormat value) {
        return with("bitext_format", value);
    }

    /** The source's and the target's column in a file that has more, by number or name, such as 3,4. */
    public FileOptions withColumns(String value) {
        return withLabel("columns", value);
    }
}
