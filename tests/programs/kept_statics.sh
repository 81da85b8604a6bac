#!/bin/bash
# What the boot image keeps ready for the security and time-zone classes is used only where it is what they would make.
source "$(dirname "$0")/../lib.sh"

java_class classes Settings <<'EOF'
import java.security.*;
import java.time.ZoneId;
import java.util.TreeSet;

public class Settings {
    public static void main(String[] words) throws Exception {
        for (int i = 0; i < words.length; i += 2) System.setProperty(words[i], words[i + 1]);
        System.out.println(Security.getProperty("extra") + " " + Security.getProperty("keystore.type"));
        Provider sun = MessageDigest.getInstance("SHA-256").getProvider();
        var services = new TreeSet<String>();
        for (var service : sun.getServices()) services.add(service.getClassName() + (service.getProvider() == sun));
        System.out.println(services + " " + (sun == Security.getProvider("SUN")) + " " + new SecureRandom().getAlgorithm());
        System.out.println(new SecureRandom().nextLong() != new SecureRandom().nextLong());
        System.out.println(ZoneId.getAvailableZoneIds().size() + " " + ZoneId.getAvailableZoneIds().contains("Moon/Base"));
    }
}
EOF
java_class classes Moon <<'EOF'
import java.time.ZoneOffset;
import java.time.zone.*;
import java.util.*;

public class Moon extends ZoneRulesProvider {
    protected Set<String> provideZoneIds() { return Set.of("Moon/Base"); }
    protected ZoneRules provideRules(String id, boolean caches) { return ZoneOffset.UTC.getRules(); }
    protected NavigableMap<String, ZoneRules> provideVersions(String id) { return new TreeMap<>(); }
}
EOF
mkdir -p services/META-INF/services && echo Moon >services/META-INF/services/java.time.zone.ZoneRulesProvider
"$JAR" --create --file plain.jar -C classes . && "$JAR" --create --file services.jar -C services .
printf 'extra=yes\nsecurerandom.source=file:/dev/zero\n' >extra.security
GRANTS=(--allow-read "$WORK")

test_the_usual_case() {
    assert_like_hotspot -cp "$WORK/plain.jar" Settings
}

test_properties_count_however_they_are_set() {
    local setting
    for setting in java.security.properties="$WORK/extra.security" jdk.security.legacyDSAKeyPairGenerator=true \
        java.security.egd=file:/dev/./urandom java.time.zone.DefaultZoneRulesProvider=Moon; do
        assert_like_hotspot -cp "$WORK/plain.jar" Settings "${setting%=*}" "${setting#*=}"
        assert_like_hotspot "-D$setting" -cp "$WORK/plain.jar" Settings
    done
}

test_a_provider_of_zones_is_found_in_a_jar_or_a_folder() {
    local place
    for place in services.jar services; do
        assert_like_hotspot -cp "$WORK/plain.jar:$WORK/$place" Settings
        assert test "$(tail -n 1 "$STDOUT" | cut -d ' ' -f 2)" = true
    done
}

run_tests "$@"
