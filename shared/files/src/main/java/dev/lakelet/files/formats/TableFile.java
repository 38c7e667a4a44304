package dev.lakelet.files.formats;

import dev.lakelet.RefusedException;
import dev.lakelet.files.values.Profiler;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file in one of the formats. What is wrong with it is refused without its name, which the caller puts first. */
public interface TableFile {
    /** The name of the one table in any file but a workbook. */
    String NO_SHEET = "";

    /** The worksheets that hold anything, in order. */
    default List<String> sheets() {
        return List.of(NO_SHEET);
    }

    void read(String sheet, ReadOptions options, RowSink sink) throws IOException;

    /** Whether it would be refused for how it is laid out. */
    default boolean isRefused(String sheet, ReadOptions options) throws IOException {
        try {
            read(sheet, options, new RowSink() {
                @Override
                public void column(String header, Profiler profiler) {}

                @Override
                public void row(List<@Nullable Object> cells) {}

                @Override
                public void note(String note) {}
            });
            return false;
        } catch (RefusedException _) {
            return true;
        }
    }
}
