package bli;

import java.nio.ByteBuffer;

/** A call that libbli refused, could not finish, or cancelled. */
public final class BliException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Status status;

    BliException(Status status, String message) {
        super(message.isEmpty() ? status.toString() : message);
        this.status = status;
    }

    /** Called by the shim. */
    BliException(int status, ByteBuffer utf8) {
        this(Results.constant(Status.values(), status), OptionNames.putIn(Results.string(utf8)));
    }

    public Status status() {
        return status;
    }
}
