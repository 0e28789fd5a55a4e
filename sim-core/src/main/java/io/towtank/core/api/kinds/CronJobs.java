package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Edits.present;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.notNegative;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.List;

final class CronJobs extends SpecRules {
    private static final int CRON_FIELDS = 5;
    private static final int LONGEST_NAME = 52;

    CronJobs() {
        super(Kind.CRON_JOB);
        addSubresources("status");
        addCategory("all");
    }

    @Override
    Fields defaultSpec(Fields spec) {
        Fields filled = fill(spec, Fields.of("concurrencyPolicy", "Allow", "suspend", false))
                .withDefault("successfulJobsHistoryLimit", 3)
                .withDefault("failedJobsHistoryLimit", 1);
        return present(filled, "jobTemplate", job -> present(job, "spec", Templates::withDefaults));
    }

    @Override
    public void validateName(String name) {
        super.validateName(name);
        NameRules.atMost("metadata.name", name, LONGEST_NAME);
    }

    @Override
    void validateSpec(Fields spec) {
        String schedule = Validation.text(spec, "schedule").strip();
        int fields = schedule.split("\\s+", -1).length;
        if (!schedule.startsWith("@") && !schedule.contains("TZ=") && fields != CRON_FIELDS) {
            throw invalid("schedule", schedule, "expected exactly 5 fields, found " + fields + ": [" + schedule + "]");
        }
        oneOf(spec, "concurrencyPolicy", "Allow", "Forbid", "Replace");
        notNegative(spec, "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit");
        under(
                "jobTemplate.spec",
                () -> Jobs.validateSpec(spec.object("jobTemplate").object("spec")));
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("Schedule", "spec.schedule", ""),
                Column.text("Timezone", "spec.timeZone", Column.NONE),
                Column.of("Suspend", row -> row.text("spec.suspend", "").equals("true") ? "True" : "False"),
                Column.of("Active", row -> row.objects("status.active[*]").size()),
                Column.of("Last Schedule", row -> row.age("status.lastScheduleTime", Column.NONE)),
                Column.AGE);
    }
}
