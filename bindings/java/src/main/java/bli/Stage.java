package bli;

/** The part of the work that a progress report counts. bli.h gives the units. */
public enum Stage {
    DOWNLOAD, LOAD, EMBED, SEARCH, ALIGN, COUNT, TRAIN, RANK, TRANSLATE, MAP, INDEX, UNKNOWN;

    private static final Stage[] ALL = values();

    static Stage of(int code) {
        return Results.constant(ALL, code - 1);
    }
}
