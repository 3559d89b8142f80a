package bli;

import java.util.TreeMap;

/** How a file is read or written. Such a call reports no progress, and can be cancelled only before it starts. */
public final class FileOptions extends Settings<FileOptions> {
    public static final FileOptions DEFAULT = new FileOptions(new TreeMap<>());
    private static final long serialVersionUID = 1;

    /** AUTO goes by the extension or first bytes, and XML is TMX or XLIFF. The ordinals are the values in bli.h. */
    public enum BitextFormat { AUTO, LINES, CSV, PO, XML }

    private FileOptions(TreeMap<String, Object> values) {
        super(values);
    }

    @Override
    FileOptions create(TreeMap<String, Object> changed) {
        return new FileOptions(changed);
    }

    public FileOptions withBitextFormat(BitextFormat format) {
        return with("bitext_format", format);
    }

    /** Reads a malformed line as blank, and counts it. */
    public FileOptions withKeepGoing(boolean keepGoing) {
        return with("keep_going", keepGoing);
    }

    /** Such as "windows-1252", for a file that is neither UTF-8 nor marked as UTF-16. */
    public FileOptions withEncoding(String encoding) {
        return withLabel("encoding", encoding);
    }

    /** Such as "3,4" or "en,de": the source's and the target's column of a file of pairs that has more than two. */
    public FileOptions withColumns(String columns) {
        return withLabel("columns", columns);
    }
}
