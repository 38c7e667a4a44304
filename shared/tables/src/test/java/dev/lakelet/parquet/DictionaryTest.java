package dev.lakelet.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DictionaryTest {
    @Test
    void valuesThatDifferOnlyInOneByteOrInTrailingZerosStayApart() {
        List<byte[]> distinct = new ArrayList<>();
        for (int length = 0; length <= 34; length++) {
            distinct.add(new byte[length]);
            for (int at = 0; at < length; at++) {
                distinct.add(new byte[length]);
                distinct.getLast()[at] = -1;
            }
        }
        ColumnValues page = new ColumnValues();
        new Random(1)
                .ints(20_000, 0, distinct.size())
                .mapToObj(distinct::get)
                .forEach(value -> page.add(value, 0, value.length));
        Dictionary dictionary = new Dictionary(true);
        long[] indexes = new long[page.count];

        assertThat(dictionary.index(page, indexes)).isTrue();

        assertThat(dictionary.entries.count).isEqualTo(distinct.size());
        for (int value = 0; value < page.count; value++) {
            assertThat(dictionary.entries.bytes((int) indexes[value], 100)).isEqualTo(page.bytes(value, 100));
        }
    }
}
