package dev.lakelet.status;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.lakelet.Wording;
import dev.lakelet.names.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a lake's owners should look at. It holds no row data.
 *
 * @param subject a table, or a source's schema
 * @param since with the kind and subject, tells one occurrence from the next; for an unreadable table, when it was looked at
 * @param owner of the subject if it is a transformation, else of the transformations affected
 * @param affected the transformations that read the subject
 */
public record Problem(
        Category kind,
        String subject,
        String message,
        Instant since,
        @Nullable String runId,
        @Nullable String owner,
        List<TableName> affected) {

    public enum Category {
        FAILED_RUN,
        CHECK_WARNING,
        STALE_TABLE,
        LATE_SOURCE,
        UNREADABLE_TABLE,
        ABSENT_TABLE,
        MISSING_KEY,
        CLOSED_TABLE,
        SHRUNKEN_TABLE,
        RETYPED_COLUMN,
        STORED_SECRET,
        UNMASKED_HISTORY,
        UNMATCHED_RULE,
        NEW_TABLE,
        NEW_COLUMN;

        @JsonValue
        public String label() {
            return Wording.label(this);
        }
    }
}
