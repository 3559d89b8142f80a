// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

/** One of the two languages. */
public enum Side {
    SOURCE,
    TARGET,
}
