package bli;

/** One of the two languages. The ordinals are the values in bli.h. */
public enum Side { SOURCE, TARGET }
