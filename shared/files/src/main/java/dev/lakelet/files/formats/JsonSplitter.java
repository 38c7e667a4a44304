package dev.lakelet.files.formats;

import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the cells in a range of JSON lines, where each is an object of known names and of values that are not nested. */
final class JsonSplitter implements RowRanges.Splitter {
    private static final int UNSEEN = -2;
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_ESCAPE = 6;

    private final TextRange range;
    private final byte[] text;
    private final Map<String, Integer> columns;

    /** Each column's name as a row last wrote it, from its opening quote to its colon. */
    private final @Nullable TextRange[] keys;

    private int at;

    JsonSplitter(TextRange range, Map<String, Integer> columns) {
        this.range = range;
        this.text = range.bytes;
        this.columns = columns;
        this.keys = new TextRange[columns.size()];
    }

    @Override
    public void fill(CellBlock block) throws CharacterCodingException {
        while (!block.isFull() && (peek() != 0 || at < range.size)) {
            readRow(block);
        }
    }

    @Override
    public RowRanges.Tally tally() {
        return RowRanges.Tally.NONE;
    }

    private void readRow(CellBlock block) throws CharacterCodingException {
        int start = at;
        int first = block.rows++ * block.columns;
        Arrays.fill(block.starts, first, first + block.columns, UNSEEN);
        expect('{');
        for (int column = -1; peek() != '}'; ) {
            if (column >= 0) {
                expect(',');
            }
            column = readKey(column + 1);
            require(block.starts[first + column] == UNSEEN);
            readValue(block, first + column);
        }
        require(++at - start <= FileLimits.ROW_BYTES);
    }

    /** Names mostly come in one order, so the next column's is tried first. */
    private int readKey(int likely) throws CharacterCodingException {
        require(peek() == '"');
        for (int column = likely; column < keys.length; column++) {
            TextRange key = keys[column];
            if (key != null && range.has(key, at)) {
                at += key.size;
                return column;
            }
        }
        int opening = at;
        int end = readString();
        boolean unescaped = end + 1 == at;
        Integer column = columns.get(range.text(opening + 1, end));
        if (column == null) {
            throw new IrregularFileException();
        }
        expect(':');
        if (unescaped) {
            keys[column] = TextRange.of(Arrays.copyOfRange(text, opening, at));
        }
        return column;
    }

    private void readValue(CellBlock block, int cell) {
        byte first = peek();
        int start = at;
        if (first == '"') {
            block.kinds[cell] = CellBlock.TEXT;
            block.starts[cell] = start + 1;
            block.ends[cell] = readString();
            return;
        }
        at = range.find(start, range.size, ',', '}', ' ');
        block.starts[cell] = first == 'n' ? -1 : start;
        block.ends[cell] = at;
        block.kinds[cell] = first == 't' || first == 'f' ? CellBlock.BOOLEAN : CellBlock.NUMBER;
        require(
                first >= 'a'
                        ? isWord(start, first == 'n' ? "null" : first == 't' ? "true" : "false")
                        : at > start && first != '[');
    }

    private boolean isWord(int start, String word) {
        boolean same = at - start == word.length();
        for (int i = 0; same && i < word.length(); i++) {
            same = text[start + i] == word.charAt(i);
        }
        return same;
    }

    /** Takes the escapes out in place, and returns where the text then ends. */
    private int readString() {
        at = range.find(at + 1, range.size, '"', '\\', '\n');
        int end = at;
        while (text[at] == '\\') {
            end = unescape(end);
            int next = range.find(at, range.size, '"', '\\', '\n');
            System.arraycopy(text, at, text, end, next - at);
            end += next - at;
            at = next;
        }
        require(text[at++] == '"');
        return end;
    }

    private int unescape(int end) {
        int simple = ESCAPES.indexOf(text[at + 1]);
        if (simple >= 0) {
            at += 2;
            text[end] = (byte) ESCAPED.charAt(simple);
            return end + 1;
        }
        char unit = codeUnit();
        String letter = Character.isHighSurrogate(unit) ? "" + unit + codeUnit() : String.valueOf(unit);
        require(letter.length() == 2 ? Character.isLowSurrogate(letter.charAt(1)) : !Character.isSurrogate(unit));
        byte[] bytes = letter.getBytes(StandardCharsets.UTF_8);
        System.arraycopy(bytes, 0, text, end, bytes.length);
        return end + bytes.length;
    }

    private char codeUnit() {
        require(text[at] == '\\' && text[at + 1] == 'u');
        int unit = 0;
        for (int i = at + 2; i < at + UNICODE_ESCAPE; i++) {
            require(HexFormat.isHexDigit(text[i]));
            unit = unit << 4 | HexFormat.fromHexDigit(text[i]);
        }
        at += UNICODE_ESCAPE;
        return (char) unit;
    }

    /** The next byte that is no white space, or zero at the end. */
    private byte peek() {
        byte next = text[at];
        while (next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t')) {
            next = text[++at];
        }
        return next;
    }

    private void expect(char wanted) {
        require(peek() == wanted);
        at++;
    }

    private static void require(boolean regular) {
        if (!regular) {
            throw new IrregularFileException();
        }
    }
}
