package dev.lakelet.files.formats;

import dev.lakelet.files.values.Profiler;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one table's worth of a file. */
public interface RowSink {
    /** Adds a column after those so far, at any time. The header may be blank, or the same as another. */
    void column(String header, Profiler profiler);

    /** The {@linkplain dev.lakelet.files.values.Cells cells} in the columns' order. The last ones may be left out. */
    void row(List<@Nullable Object> cells);

    /** How large a range it wants, or 0 if it takes rows only one by one. */
    default int rangeBytes() {
        return 0;
    }

    /**
     * Takes the rows that follow those so far.
     *
     * @throws IrregularFileException if it needs this file's rows one by one after all
     */
    default void ranges(RowRanges ranges) throws IOException {
        throw new IrregularFileException();
    }

    /** Something that the run's report should say of the file. It quotes no value. */
    void note(String note);

    /** Says that {@code --data-from} passed over lines below the header, with a mark for their kind. */
    default void passedOver(String kind) {}

    /** Whether a privacy rule covers a column with one of these headers, so that a refusal must not quote the file. */
    default boolean hidesAny(List<String> headers) {
        return false;
    }
}
