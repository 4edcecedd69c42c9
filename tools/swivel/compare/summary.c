// The comparison in plain words. Nothing is claimed that beats() does not support.
#include "compare/comparison.h"

#include <math.h>
#include <string.h>

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static const char *on_or_off(uint32_t flag)
{
    return flag ? "on" : "off";
}

const char *ending_name(ending how)
{
    static const char *const names[] = {
        [ENDED_WELL] = "ok",         [ENDED_SKIPPED] = "skipped", [ENDED_REFUSED] = "failed",
        [ENDED_CRASHED] = "crashed", [ENDED_HUNG] = "hung",
    };
    return names[how];
}

paragraph describe_method(const comparison *all)
{
    paragraph it = {""};
    SAY(it,
        "Times are %s on %u thread%s, over %u interleaved round%s, each in a process of its own.",
        all->wall_clock ? "by the wall clock" : "CPU time", all->threads, plural(all->threads),
        all->rounds, plural(all->rounds));
    return it;
}

paragraph describe_settings(const file_result *in)
{
    const trial_facts *facts = &in->facts;
    const sw_settings *settings = &facts->settings;
    paragraph it = {""};
    if (facts->dt <= 0) {
        return it;
    }
    SAY(it, "%u step%s at %.4g Hz, %u substep%s", facts->steps, plural(facts->steps),
        1 / (double)facts->dt, settings->substeps, plural(settings->substeps));
    if (facts->bodies > 0) {
        SAY(it, ", %u bod%s", facts->bodies, facts->bodies == 1 ? "y" : "ies");
    }
    if (facts->joints > 0) {
        SAY(it, ", %u joint%s", facts->joints, plural(facts->joints));
    }
    SAY(it, "; gravity (%g, %g)", (double)settings->gravity.x, (double)settings->gravity.y);
    if (settings->units_per_meter != 1) {
        SAY(it, " at %g units a metre", (double)settings->units_per_meter);
    }
    SAY(it, ", sleep %s, continuous %s", on_or_off(settings->flags & SW_WORLD_SLEEP),
        on_or_off(settings->flags & SW_WORLD_CONTINUOUS));
    return it;
}

paragraph remark_on_file(const file_result *in)
{
    paragraph it = {""};
    if (in->facts.is_recording) {
        SAY(it,
            "Recorded on %s. A recording replays without game logic, so on another provider it "
            "shows "
            "cost and stability under the game's load, not how the game would have played.",
            in->facts.recorded_on);
    }
    if (in->facts.cut_short) {
        SAY(it, " The file is cut short or damaged from byte %u, and plays up to step %u.",
            in->facts.damaged_at, in->facts.whole_steps);
    }
    if (in->facts.revision_order != 0) {
        SAY(it, " It is from %s revision, whose results may have differed.",
            in->facts.revision_order < 0 ? "an older" : "a newer");
    }
    return it;
}

paragraph remark_on_row(const candidate *who, const row *in)
{
    const trial_facts *facts = &in->watched.facts;
    paragraph it = {""};
    if (in->failure) {
        return it;
    }
    size_t length = strlen(who->provider);
    if (strncmp(facts->provider, who->provider, length) == 0 && facts->provider[length] == ':') {
        SAY(it, "the files add the options %s", facts->provider + length + 1);
    }
    if (facts->emulated[0]) {
        SAY(it, "%s%s", it.text[0] ? "; " : "", facts->emulated);
    }
    if (facts->refused_calls > 0) {
        SAY(it, "%s%u recorded call%s did not apply", it.text[0] ? "; " : "", facts->refused_calls,
            plural(facts->refused_calls));
    }
    if (in->rounds.items[0].facts.waited) {
        SAY(it, "%sit waits during steps, which CPU time leaves out: add --wall-clock",
            it.text[0] ? "; " : "");
    }
    return it;
}

/// What goes before item `index` of `count` in a sentence's list.
static const char *joiner(size_t index, size_t count)
{
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

typedef SWI_ARRAY(const file_result *) result_list;

static void say_files(paragraph *it, const result_list *files)
{
    for (size_t i = 0; i < files->count; i++) {
        SAY(*it, "%s%s", joiner(i, files->count), files->items[i]->file);
    }
}

static double lead_over_next(const comparison *all, const file_result *in, size_t winner)
{
    double next = NAN;
    for (size_t i = 0; i < all->candidates.count; i++) {
        next = i == winner ? next : fmin(next, in->rows[i].metrics[METRIC_MEDIAN].value);
    }
    return next / in->rows[winner].metrics[METRIC_MEDIAN].value;
}

/// The files that two or more providers ran, and in which `winner` was fastest.
static result_list won_by(const comparison *all, size_t winner)
{
    result_list won = {0};
    for (const file_result *in = all->results.items; in < all->results.items + all->results.count;
         in++) {
        if (count_measured(all, in, METRIC_MEDIAN) > 1 &&
            winner_of(all, in, METRIC_MEDIAN) == winner) {
            APPEND(won, in);
        }
    }
    return won;
}

static void say_wins(comparison *all, size_t winner, const result_list *won)
{
    paragraph it = {""};
    SAY(it, "%s was fastest in ", all->candidates.items[winner].label);
    for (size_t i = 0; i < won->count; i++) {
        SAY(it, "%s%s (%.1f%s)", joiner(i, won->count), won->items[i]->file,
            lead_over_next(all, won->items[i], winner), i == 0 ? " times as fast as the next" : "");
    }
    SAY(it, ".");
    APPEND(all->summary, it);
}

static void say_who_was_fastest(comparison *all)
{
    if (all->rounds < 2) {
        APPEND(all->summary,
               (paragraph){"One round cannot tell speed from noise, so none is called fastest."});
        return;
    }
    for (size_t wins = all->results.count; wins > 0; wins--) {
        for (size_t i = 0; i < all->candidates.count; i++) {
            result_list won = won_by(all, i);
            if (won.count == wins) {
                say_wins(all, i, &won);
            }
            FREE(won);
        }
    }
    result_list tied = won_by(all, SWI_NONE);
    if (tied.count > 0) {
        paragraph it = {"In "};
        say_files(&it, &tied);
        SAY(it, " the fastest were within the noise of each other.");
        APPEND(all->summary, it);
    }
    FREE(tied);
}

static bool is_beaten(const comparison *all, const file_result *in, size_t who, metric_id id)
{
    // Never coming to rest, where another does, is worse than any jitter.
    bool is_restless = id == METRIC_JITTER && isnan(in->rows[who].metrics[id].low);
    for (size_t i = 0; i < all->candidates.count; i++) {
        if (is_restless ? !isnan(in->rows[i].metrics[id].value)
                        : beats(&in->rows[i], &in->rows[who], id)) {
            return true;
        }
    }
    return false;
}

static bool ran_anything(const comparison *all, size_t who)
{
    for (size_t i = 0; i < all->results.count; i++) {
        if (!all->results.items[i].rows[who].failure) {
            return true;
        }
    }
    return false;
}

/// Counts the metrics of steadiness in the files that all `runners` finished, and on how many
/// each is beaten.
static size_t count_losses(const comparison *all, size_t runners, size_t *losses)
{
    size_t judged = 0;
    for (const file_result *in = all->results.items; in < all->results.items + all->results.count;
         in++) {
        for (metric_id id = 0; id < METRIC_COUNT; id++) {
            if (!(metric_kinds[id].uses & SHOWS_STEADINESS) || count_measured(all, in, id) == 0 ||
                count_measured(all, in, METRIC_EVENTS) < runners) {
                continue;
            }
            judged++;
            for (size_t i = 0; i < all->candidates.count; i++) {
                losses[i] += is_beaten(all, in, i, id);
            }
        }
    }
    return judged;
}

static void say_who_was_steadiest(comparison *all, const size_t *runners, size_t count)
{
    size_t losses[MAX_WORDS] = {0};
    size_t judged = count_losses(all, count, losses);
    size_t best = runners[0];
    for (size_t i = 0; i < count; i++) {
        best = losses[runners[i]] < losses[best] ? runners[i] : best;
    }
    // Among many metrics, a lead of one may be luck.
    size_t lead = 1 + judged / 16;
    size_t level = 0;
    for (size_t i = 0; i < count; i++) {
        level += losses[runners[i]] < losses[best] + lead;
    }
    paragraph it = {""};
    if (level == 1) {
        SAY(it, "%s was steadiest.", all->candidates.items[best].label);
    } else {
        SAY(it, "None was clearly steadiest.");
    }
    SAY(it,
        " Of %zu figure%s for penetration, jitter, joint error and tunnelling, another provider "
        "clearly beat ",
        judged, plural(judged));
    for (size_t i = 0; i < count; i++) {
        SAY(it, "%s%s on %zu", joiner(i, count), all->candidates.items[runners[i]].label,
            losses[runners[i]]);
    }
    SAY(it, ".");
    if (judged > 0) {
        APPEND(all->summary, it);
    }
}

static bool tunnelled(const row *it)
{
    return it->metrics[METRIC_TUNNELLED].value > 0;
}

static bool did_not_repeat(const row *it)
{
    return it->metrics[METRIC_REPEATS].value == 0;
}

static bool was_skipped(const row *it)
{
    return it->failure && it->failure->ending == ENDED_SKIPPED;
}

static bool broke(const row *it)
{
    return it->failure && !was_skipped(it);
}

static void say_troubles(comparison *all, size_t who)
{
    static const struct {
        bool (*applies)(const row *);
        const char *words;
    } troubles[] = {
        {broke, "did not finish"},
        {was_skipped, "lacks a capability for"},
        {tunnelled, "let bodies through walls in"},
        {did_not_repeat, "gave other results when rerun in"},
    };
    for (size_t k = 0; k < SWI_LENGTH(troubles); k++) {
        result_list files = {0};
        for (size_t i = 0; i < all->results.count; i++) {
            if (troubles[k].applies(&all->results.items[i].rows[who])) {
                APPEND(files, &all->results.items[i]);
            }
        }
        if (files.count > 0) {
            paragraph it = {""};
            SAY(it, "%s %s ", all->candidates.items[who].label, troubles[k].words);
            say_files(&it, &files);
            SAY(it, ".");
            APPEND(all->summary, it);
        }
        FREE(files);
    }
}

void summarize(comparison *all)
{
    size_t runners[MAX_WORDS];
    size_t count = 0;
    for (size_t i = 0; i < all->candidates.count; i++) {
        if (ran_anything(all, i)) {
            runners[count++] = i;
        }
    }
    if (count > 1) {
        say_who_was_fastest(all);
        say_who_was_steadiest(all, runners, count);
    } else {
        APPEND(all->summary,
               (paragraph){"Fewer than two providers ran, so there is nothing to rank."});
    }
    for (size_t i = 0; i < all->candidates.count; i++) {
        say_troubles(all, i);
    }
}
