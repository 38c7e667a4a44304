package dev.lakelet.names;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.lakelet.RefusedException;
import java.util.Locale;
import java.util.regex.Pattern;

/** A table's name as users write it, without the stack's database prefix. */
public record TableName(String schema, String table) implements Comparable<TableName> {
    private static final Pattern PART = Pattern.compile("[a-z0-9_]{1,255}");

    public TableName {
        if (!isLegal(schema) || !isLegal(table)) {
            throw notAName(schema + "." + table);
        }
    }

    /** Whether Glue and Athena take this as a schema's or a table's name. */
    public static boolean isLegal(String part) {
        return PART.matcher(part).matches();
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static TableName parse(String text) {
        String[] parts = text.toLowerCase(Locale.ROOT).split("\\.", -1);
        if (parts.length != 2) {
            throw notAName(text);
        }
        return new TableName(parts[0], parts[1]);
    }

    @Override
    public int compareTo(TableName other) {
        int bySchema = schema.compareTo(other.schema);
        return bySchema != 0 ? bySchema : table.compareTo(other.table);
    }

    @JsonValue
    @Override
    public String toString() {
        return schema + "." + table;
    }

    private static RefusedException notAName(String text) {
        return new RefusedException("\"" + text + "\" is not a table's name. Write schema.table, such as"
                + " raw_shop.orders, in letters, digits and underscores.");
    }
}
