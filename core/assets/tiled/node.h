// One way to read both of Tiled's formats. A node is an XML element or a JSON object, and a field
// is an attribute or a member. As in json.h, errors are sticky: after the first, every field
// reads as absent.
#ifndef SWI_TILED_NODE_H
#define SWI_TILED_NODE_H

#include "assets/json.h"
#include "assets/tiled/xml.h"

/// It may be absent, and must not outlive its parent.
typedef struct swi_node {
    swi_json json;      ///< Of an XML node, only the document is set.
    const swi_xml *xml; ///< NULL in JSON.
} swi_node;

/// An open file of either format.
typedef struct swi_source {
    swi_document document;
    swi_arena tree; ///< Holds the elements of an XML file.
} swi_source;

/// Gives the root of a file of either format, which must be a `kind`: "map", "tileset" or
/// "template". Close the source whatever happens; that gives its result.
swi_node swi_source_open(swi_source *source, const swi_load *load, const char *path,
                         const char *kind);
sw_result swi_source_close(swi_source *source);

static inline bool swi_node_ok(const swi_node *node)
{
    return swi_json_ok(&node->json);
}

static inline bool swi_node_given(const swi_node *node)
{
    return swi_node_ok(node) &&
           (node->xml || (node->json.value && !json_is_null(node->json.value)));
}

static inline const char *swi_node_path(const swi_node *node)
{
    return node->json.document->file.path;
}

/// Fails with the place and the message. `field` may be NULL, and the arguments sw_last_error().
void swi_node_fail(const swi_node *node, const char *field, sw_result code, const char *format, ...)
    SW_PRINTF(4, 5);

/// If `result` is a failure, fails the file with sw_last_error(). Returns swi_node_ok().
bool swi_node_try(const swi_node *node, const char *field, sw_result result);

bool swi_node_has(const swi_node *node, const char *field);

/// Fails if a node that is there lacks the field.
void swi_node_need(const swi_node *node, const char *field);

/// Each gives `fallback` for an absent field, and fails for one of another type or out of range.
const char *swi_node_text(const swi_node *node, const char *field, const char *fallback);
bool swi_node_bool(const swi_node *node, const char *field, bool fallback);
double swi_node_number(const swi_node *node, const char *field, double fallback, double low,
                       double high);
int64_t swi_node_integer(const swi_node *node, const char *field, int64_t fallback, int64_t low,
                         int64_t high);

/// The position of the field's text among `words`, which spaces separate.
uint32_t swi_node_choice(const swi_node *node, const char *field, uint32_t fallback,
                         const char *words);

/// The first child element, or the member, of this name.
swi_node swi_node_child(const swi_node *node, const char *name);

/// Reads a decimal number, and returns where it ends; NULL if there is none, or it is not finite.
const char *swi_scan_number(const char *text, double *out);

/// A walk over a JSON list or object, or over the child elements with certain names.
typedef struct swi_items {
    swi_node item;
    size_t count;
    size_t taken; ///< The item's index, plus 1.
    swi_json list;
    const swi_xml *next;
    const char *tags;
} swi_items;

/// `tags` are separated by spaces. Once the walk has started, it must not be moved.
swi_items swi_items_of(const swi_node *parent, const char *json_key, const char *tags);
/// The same for a node that is itself a JSON list or object.
swi_items swi_items_in(const swi_node *list);
bool swi_items_next(swi_items *items);

#endif
