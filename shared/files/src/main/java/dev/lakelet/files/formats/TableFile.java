package dev.lakelet.files.formats;

import dev.lakelet.RefusedException;
import dev.lakelet.files.values.Profiler;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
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

    /** Why it would be refused for how it is laid out, if it would. */
    default Optional<String> refusal(String sheet, ReadOptions options) throws IOException {
        try {
            read(sheet, options, new RowSink() {
                @Override
                public void column(String header, Profiler profiler) {}

                @Override
                public void row(List<@Nullable Object> cells) {}

                @Override
                public void note(String note) {}
            });
            return Optional.empty();
        } catch (RefusedException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }
}
