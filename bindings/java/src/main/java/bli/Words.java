// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

/** What counts as a word. */
public enum Words {
    /**
     * The text is raw. Words are found by Unicode's rules, in Chinese, Japanese and Thai too, and each punctuation mark
     * is one.
     */
    RAW,
    /** The text is tokenised. Words are what lies between ASCII spaces, tabs and line breaks. */
    SPACES,
}
