package bli.spark;

/** A failure that the user can mend, with a message that says how. */
final class JobException extends RuntimeException {
    private static final long serialVersionUID = 1;

    JobException(String message) {
        super(message);
    }
}
