package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;

/** Tags such as "de". One that is not known is empty. */
public record Languages(String source, String target) implements Serializable {
    static Languages of(ByteBuffer source, ByteBuffer target) {
        return new Languages(Results.string(source), Results.string(target));
    }
}
