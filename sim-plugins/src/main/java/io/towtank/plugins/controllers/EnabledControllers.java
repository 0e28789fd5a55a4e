package io.towtank.plugins.controllers;

import io.towtank.core.actor.Flags;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The flag {@code controllers}: {@code *} for all, {@code foo} to run that one, {@code -foo} to leave it out. */
final class EnabledControllers {
    private static final String ALL = "*";

    private final Input flag;
    private final List<String> entries = new ArrayList<>();

    private EnabledControllers(Input flag) {
        this.flag = flag;
    }

    static EnabledControllers of(Flags flags) {
        EnabledControllers choice = new EnabledControllers(flags.get("controllers"));
        for (String list : flags.strings(
                "controllers", "Which controllers run: * for all, NAME to run one, -NAME to leave it out.")) {
            for (String entry : list.split(",", -1)) {
                choice.add(entry.strip());
            }
        }
        return choice;
    }

    private void add(String entry) {
        if (entry.equals(ALL)) {
            entries.add(ALL);
        } else if (!entry.isEmpty()) {
            String sign = entry.startsWith("-") ? "-" : "";
            String name = UpstreamNames.canonical(entry.substring(sign.length()));
            if (!UpstreamNames.controllers().contains(name)) {
                throw flag.error(Words.unknown("controller", name, UpstreamNames.controllers()));
            }
            entries.add(sign + name);
        }
    }

    /** Removes the names of the controllers that are not to run. */
    void applyTo(Set<String> modelled, Reporter reporter) {
        if (!flag.isPresent()) {
            return;
        }
        for (String entry : entries) {
            if (!entry.equals(ALL) && !entry.startsWith("-") && !modelled.contains(entry)) {
                reporter.report(Diagnostic.finding("ignored-flag", "the controller " + entry + " is not modelled")
                        .at(flag.position()));
            }
        }
        modelled.removeIf(name -> !runs(name));
    }

    /** The first mention of a name decides, and {@code *} decides for the rest. */
    private boolean runs(String name) {
        for (String entry : entries) {
            if (entry.equals(name) || entry.equals("-" + name)) {
                return entry.equals(name);
            }
        }
        return entries.contains(ALL);
    }
}
