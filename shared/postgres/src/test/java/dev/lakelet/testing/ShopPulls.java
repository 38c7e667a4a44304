package dev.lakelet.testing;

import dev.lakelet.pulls.DatabaseUrl;
import dev.lakelet.pulls.Pull;
import dev.lakelet.pulls.PullLimits;
import dev.lakelet.pulls.Pulls;
import dev.lakelet.pulls.TableChoice;
import java.util.List;
import java.util.function.UnaryOperator;

/** Pulls of a test's database into the source {@code shop}. */
public final class ShopPulls {
    private static final String SHOP = "shop";

    /** Where they look for the password. */
    public static final String SECRET = Pulls.SECRETS + SHOP;

    private ShopPulls() {}

    /** @param choices for the tables that are not just copied whole */
    public static Pull all(String url, TableChoice... choices) {
        DatabaseUrl parsed = DatabaseUrl.parse(url, UnaryOperator.identity());
        return new Pull(SHOP, parsed, SHOP, true, List.of(choices), PullLimits.DEFAULT, false, null);
    }
}
