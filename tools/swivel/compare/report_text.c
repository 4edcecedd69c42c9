// The comparison, for a terminal.
#include "compare/comparison.h"

#include "table.h"

#include <math.h>

void print_heading(const comparison *all, FILE *file)
{
    char text[2048];
    snprintf(text, sizeof text, "Swivel %s on %s.", sw_version(), all->machine);
    print_wrapped(file, "", text);
    print_wrapped(file, "", describe_method(all).text);
    fputc('\n', file);
    for (const entrant *it = all->entrants.items; it < all->entrants.items + all->entrants.count;
         it++) {
        char lead[256];
        snprintf(lead, sizeof lead, "  %-9s ", it->label);
        snprintf(text, sizeof text, "%s%s%s", it->info.engine, it->info.notes[0] ? ". " : "",
                 it->info.notes);
        print_wrapped(file, lead, text);
    }
}

static bool is_shown(const comparison *all, const contest *in, figure_id id)
{
    for (size_t i = 0; figure_kinds[id].uses & IN_TERMINAL && i < all->entrants.count; i++) {
        if (!isnan(in->rows[i].figures[id].value)) {
            return true;
        }
    }
    return false;
}

static void add_headings(table *rows, const comparison *all, const contest *in)
{
    for (int line = 0; line < 2; line++) {
        table_add(rows, "%s", line == 0 ? "provider" : "");
        for (figure_id id = 0; id < FIGURE_COUNT; id++) {
            if (is_shown(all, in, id)) {
                table_add(rows, "%s", line == 0 ? figure_kinds[id].title : figure_kinds[id].unit);
            }
        }
        table_end_row(rows);
    }
}

static void add_row(table *rows, const comparison *all, const contest *in, size_t who)
{
    const row *it = &in->rows[who];
    table_add(rows, "%s", all->entrants.items[who].label);
    if (it->failure) {
        table_add(rows, "%s: %s", ending_name(it->failure->ending), it->failure->message);
    }
    for (figure_id id = 0; !it->failure && id < FIGURE_COUNT; id++) {
        if (is_shown(all, in, id)) {
            char text[32];
            format_figure(id, it->figures[id].value, text, sizeof text);
            table_add(rows, "%s%s", winner_of(all, in, id) == who ? "*" : "", text);
        }
    }
    table_end_row(rows);
}

void print_contest(const comparison *all, const contest *it, FILE *file)
{
    char text[2048];
    fputc('\n', file);
    snprintf(text, sizeof text, "%s%s%s", it->file, it->facts.about[0] ? ": " : "",
             it->facts.about);
    print_wrapped(file, "", text);
    const paragraph remarks[] = {describe_settings(it), remark_on_contest(it)};
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        if (remarks[i].text[0]) {
            print_wrapped(file, "  ", remarks[i].text);
        }
    }
    fputc('\n', file);
    table rows = {.alignment = "lrrrrrrrrrrrrrrrrrrrrr"};
    add_headings(&rows, all, it);
    for (size_t i = 0; i < all->entrants.count; i++) {
        add_row(&rows, all, it, i);
    }
    table_print(&rows, file);
    for (size_t i = 0; i < all->entrants.count; i++) {
        paragraph remark = remark_on_row(&all->entrants.items[i], &it->rows[i]);
        if (remark.text[0]) {
            snprintf(text, sizeof text, "  %s: ", all->entrants.items[i].label);
            print_wrapped(file, text, remark.text);
        }
    }
}

void print_closing(const comparison *all, FILE *file)
{
    fputs("\nColumns\n", file);
    print_wrapped(file, "  *       ", "the best, by more than the noise");
    for (figure_id id = 0; id < FIGURE_COUNT; id++) {
        if (figure_kinds[id].uses & IN_TERMINAL) {
            char lead[32];
            snprintf(lead, sizeof lead, "  %-8s", figure_kinds[id].title);
            print_wrapped(file, lead, figure_kinds[id].help);
        }
    }
    fputs("\nSummary\n", file);
    for (size_t i = 0; i < all->summary.count; i++) {
        print_wrapped(file, "  - ", all->summary.items[i]);
    }
}
