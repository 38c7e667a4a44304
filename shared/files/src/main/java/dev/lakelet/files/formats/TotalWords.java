package dev.lakelet.files.formats;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the words for a total in a cell, in many languages. */
final class TotalWords {
    private static final Splitter INTO_WORDS =
            Splitter.on(CharMatcher.anyOf(" \u00a0:-()")).omitEmptyStrings();
    private static final Set<String> WORDS = Set.copyOf(INTO_WORDS.splitToList(
            "total totals subtotal sum totale totali totales totaux totaal subtotaal eindtotaal totalt somme somma soma suma"
                    + " summa summe gesamt insgesamt gesamtsumme zwischensumme endsumme ergebnis gesamtergebnis ialt yhteensä"
                    + " kokku kopā viso razem ogółem celkem celkom spolu összesen ukupno skupaj toplam jumlah tổng итог итого"
                    + " всего разом всього усього общо укупно σύνολο סה\"כ المجموع الإجمالي جمع कुल รวม 合計 合计 総計 总计 總計"
                    + " 小計 小计 計 集計 汇总 彙總 합계 총계 소계"));
    /** Those that go with a word for a total, and name no group. */
    private static final Set<String> FILLERS = Set.copyOf(INTO_WORDS.splitToList(
            "grand overall sub sous for général general generale geral genel ara iš cộng общий"));

    static final int LONGEST_LABEL = 100;
    private static final char FIRST_HAN = '一';
    private static final int HASH_MASK = (1 << 18) - 1;
    private static final BitSet HASHES = hashes();

    /** The first byte of a no-break space. */
    private static final byte NO_BREAK = (byte) 0xC2;

    private TotalWords() {}

    /** In small letters. A text that is too long for a label has none. */
    static List<String> split(String text) {
        return text.isEmpty() || text.length() > LONGEST_LABEL
                ? List.of()
                : INTO_WORDS.splitToList(spaced(text).toLowerCase(Locale.ROOT).replace("i alt", "ialt"));
    }

    /** Chinese and Japanese put no space before the word. */
    private static String spaced(String text) {
        int start = text.length() - 2;
        return start > 0 && text.charAt(start) >= FIRST_HAN && WORDS.contains(text.substring(start))
                ? text.substring(0, start) + " " + text.substring(start)
                : text;
    }

    static boolean areAmong(List<String> words) {
        return !Collections.disjoint(WORDS, words);
    }

    static boolean areIn(GridLine line) {
        return line.any(column -> areAmong(split(line.text(column))));
    }

    /** The cell with such a word, of a line that has one. */
    static String labelOf(GridLine line) {
        return line.columns(column -> areAmong(split(line.text(column))))
                .mapToObj(column -> Labels.spaced(line.text(column)))
                .findFirst()
                .orElseThrow();
    }

    /** With a star for the group's name, as in {@code * Total}. */
    static String forAnyGroup(String text) {
        if (groupName(split(text)).isEmpty() || !text.contains(" ")) {
            return text;
        }
        return Stream.of(Labels.byFirstWord(text), Labels.byLastWord(text))
                .filter(label -> areAmong(split(label)))
                .findFirst()
                .orElse(text);
    }

    /** The words that say what a total is of. */
    static List<String> groupName(List<String> words) {
        return words.stream()
                .filter(word -> !WORDS.contains(word) && !FILLERS.contains(word))
                .toList();
    }

    /** Quick enough for every row of a big file, since it decodes nothing. It is seldom true of a cell that has none. */
    static boolean mayBeIn(byte[] text, int start, int end) {
        if (end - start > LONGEST_LABEL) {
            return false;
        }
        int hash = 0;
        int at = start;
        while (at < end) {
            byte letter = text[at];
            if (letter >= 'A' || (letter < 0 && letter != NO_BREAK)) {
                hash = next(hash, letter);
            } else if (hash != 0) {
                if (HASHES.get(hash)) {
                    return true;
                }
                hash = 0;
            }
            at += letter == NO_BREAK ? 2 : 1;
        }
        return HASHES.get(hash);
    }

    private static BitSet hashes() {
        BitSet hashes = new BitSet();
        for (String word : WORDS) {
            String capitals = word.toUpperCase(Locale.ROOT);
            for (String form : List.of(word, capitals, capitals.charAt(0) + word.substring(1))) {
                int hash = 0;
                for (byte letter : form.getBytes(StandardCharsets.UTF_8)) {
                    hash = letter == '"' ? 0 : next(hash, letter);
                }
                hashes.set(hash);
            }
        }
        return hashes;
    }

    /** The same for an ASCII letter and its capital. */
    private static int next(int hash, byte letter) {
        return (31 * hash + (letter | ' ')) & HASH_MASK;
    }
}
