package io.towtank.core.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A definition's rules, for objects that come from files. */
class CustomRulesTest {
    private static final String THING = "{apiVersion: x.io/v1, kind: Thing, metadata: {name: t%s}, spec: {a: 1}}";

    private static String definition(String spec) {
        return Cluster.object(Kind.CUSTOM_RESOURCE_DEFINITION, "things.x.io", """
                spec: {group: x.io, scope: Namespaced, names: {kind: Thing, plural: things}, versions: [{name: v1, storage: true,
                  schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}}]}""".formatted(spec));
    }

    private static String withRule(String rule) {
        return definition(
                "{type: object, properties: {a: {type: integer}, b: {type: integer}}, x-kubernetes-validations: [{rule: \""
                        + rule + "\"}]}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[3, 1].min() == 1 && ['a', 'b'].max() == 'b' && [0.5, 1.0].sum() == 1.5 && [1, 2, 1].lastIndexOf(1) == 2",
                "'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'abc'.indexOf('c') == 2 && [2, 1].sort() == [1, 2]",
                "url('https://u@[::1]:80/a b?k=1&k=2').getQuery()['k'] == ['1', '2'] && !isURL('a/b')",
                "url('https://[::1]:80/').getHostname() == '::1' && url('https://a:80/').getPort() == '80' && url('/a').getPort() == ''",
                "ip('::1').family() == 6 && !ip.isCanonical('::0:1') && !isIP('01.2.3.4') && ip('8.8.8.8').isGlobalUnicast()",
                "string(cidr('10.1.2.3/8').masked()) == '10.0.0.0/8' && !cidr('10.0.0.0/16').containsCIDR('10.0.0.0/8')",
                "format.named('uuid').value().validate('a').hasValue() && !format.dns1123LabelPrefix().validate('a-').hasValue()",
                "self.?b.orValue(2) == 2 && '%d'.format([self.a]) == '1' && semver('1.2.3').minor() == 2"
            })
    void aRuleHasTheFunctionsOfKubernetes(String truth) {
        assertThatThrownBy(() -> Cluster.of(withRule("!(" + truth + ")"), THING.formatted("")))
                .hasMessageContaining("spec: Invalid value: \"object\": failed rule: !(");
    }

    @Test
    void aDumpMayBreakARuleUntilTheValueChanges() {
        Cluster cluster = Cluster.of(withRule("self.a > 5"), THING.formatted(", uid: u"));
        Key<Unstructured> key =
                cluster.server().kind("x.io/v1", "Thing").unstructured().key("t");

        assertThat(cluster.server()
                        .patch(key, thing -> thing.withBody(thing.body().with("other", 1)))
                        .spec()
                        .number("a"))
                .isEqualTo(1);
        assertThatThrownBy(() -> cluster.server().patch(key, thing -> thing.withSpec(Fields.of("a", 2))))
                .hasMessageContaining("failed rule: self.a > 5");
    }

    @Test
    void aSchemaThatIsNotStructuralIsRefused() {
        assertThatThrownBy(() -> Cluster.of(definition("{type: array}")))
                .hasMessageStartingWith("yaml:")
                .hasMessageContaining("properties[spec].items: Required value");
    }
}
