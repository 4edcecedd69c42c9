// What a good map loads as.
#include "files.h"

#include <zlib.h>
#include <zstd.h>

static const uint8_t CELL_BYTES[16] = {1, 0, 0, 0, 0, 0, 0, 0, 2, 1, 0, 0, 3, 0, 0, 0xE0};

static void check_cells(const char *text)
{
    const uint32_t gids[] = {1, 0, 258, 0xE0000003};
    sw_tiled_map *map = load_text(text);
    for (int i = 0; i < 4; i++) {
        ck_assert_uint_eq(sw_tiled_gid_at(layer_at(map, 0), (sw_cell){i % 2, i / 2}), gids[i]);
    }
    sw_tiled_destroy(map);
}

static size_t deflate_cells(int window_bits, uint8_t *out, size_t capacity)
{
    z_stream stream = {.next_in = (Bytef *)CELL_BYTES,
                       .avail_in = 16,
                       .next_out = out,
                       .avail_out = (uInt)capacity};
    deflateInit2(&stream, 6, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

START_TEST(every_encoding_gives_the_same_cells)
{
    check_cells(TMX(CSV("", "\r\n1,0,\r\n258, 3758096387\r\n")));
    check_cells(TMX("<layer><data><tile gid='1'/><tile/><tile gid='258'/><tile "
                    "gid='3758096387'/></data></layer>"));
    check_cells(TMJ("'layers':[{'type':'tilelayer','data':[1,0,258,3758096387]}]"));
    for (int as_json = 0; as_json < 2; as_json++) {
        uint8_t packed[100];
        check_cells(packed_map(as_json, "", CELL_BYTES, 16));
        check_cells(packed_map(as_json, "zlib", packed, deflate_cells(15, packed, sizeof packed)));
        check_cells(packed_map(as_json, "gzip", packed, deflate_cells(31, packed, sizeof packed)));
        check_cells(packed_map(as_json, "zstd", packed,
                               ZSTD_compress(packed, sizeof packed, CELL_BYTES, 16, 3)));
    }
}
END_TEST

START_TEST(files_as_people_save_them_load_alike)
{
    check_cells("\xEF\xBB\xBF\r\n<?xml version='1.0' encoding='utf-8'?>\r\n"
                "<!DOCTYPE map SYSTEM 'map.dtd'><!-- note -->" TMX(
                    "<future/>" CSV("", "1,0\n258,3758096387,")));
    check_cells("\xEF\xBB\xBF// note\r\n" TMJ(
        "'tilesets':null,'layers':[{'type':'tilelayer','data':[1,0,258,3758096387,],},]"));
}
END_TEST

START_TEST(chunks_may_be_negative_and_far_apart)
{
    const char *const texts[] = {
        "<map infinite='1' tilewidth='8' tileheight='8'><layer><data encoding='csv'>"
        "<chunk x='-2' y='-1' width='2' height='1'>5,6</chunk>"
        "<chunk x='400000000' y='7' width='1' height='1'>9</chunk></data></layer>"
        "<layer width='9' height='9'><data encoding='csv'/></layer></map>",
        TMJ("'infinite':true,'layers':[{'type':'tilelayer','chunks':["
            "{'x':-2,'y':-1,'width':2,'height':1,'data':[5,6]},"
            "{'x':400000000,'y':7,'width':1,'height':1,'data':[9]}]},{'type':'tilelayer','chunks':["
            "]}]")};
    sw_tiled_map *map = load_text(texts[_i]);
    ck_assert_uint_eq(sw_tiled_gid_at(layer_at(map, 0), (sw_cell){-1, -1}), 6);
    ck_assert_uint_eq(sw_tiled_gid_at(layer_at(map, 0), (sw_cell){400000000, 7}), 9);
    ck_assert_uint_eq(sw_tiled_gid_at(layer_at(map, 0), (sw_cell){0, -1}), 0);
    ck_assert_uint_eq(layer_at(map, 1)->chunks.count, 0);
    sw_tiled_destroy(map);
}
END_TEST

START_TEST(groups_pass_on_offset_and_visibility)
{
    sw_tiled_map *map = load_text(TMX(
        "<group name='a' offsetx='3' visible='0'><group offsety='4.5'>"
        "<objectgroup name='caf\xC3\xA9' class='K' offsetx='10'/></group></group><imagelayer/>"));
    const sw_tiled_layer *layer = sw_tiled_find_layer(map, "caf\xC3\xA9");
    ck_assert_ptr_eq(layer, layer_at(map, 2));
    ck_assert_str_eq(layer->group->group->name, "a");
    ck_assert_str_eq(layer->class_name, "K");
    ck_assert(layer->offset.x == 13 && layer->offset.y == 4.5f && !layer->visible);
    ck_assert(layer_at(map, 3)->type == SW_TILED_IMAGE_LAYER && layer_at(map, 3)->visible);
    sw_tiled_destroy(map);
}
END_TEST

START_TEST(properties_load_in_old_and_new_forms)
{
    const char *const texts[] = {
        TMX("<properties><property name='n' type='float' value='2.5'/><property name='b' "
            "type='bool' value='true'/>"
            "<property name='s'>two\nlines</property><property name='c' type='class' "
            "propertytype='T'>"
            "<properties><property name='m' type='int' value='7'/></properties></property>"
            "<property name='l' type='list'><item value='x'/><item type='int' "
            "value='4'/></property></properties>"),
        TMJ("'layers':[],'properties':[{'name':'n','type':'float','value':2.5},{'name':'b','type':'"
            "bool','value':true},"
            "{'name':'s','value':'two\\nlines'},{'name':'c','type':'class','propertytype':'T','"
            "value':{'m':7}},"
            "{'name':'l','type':'list','value':[{'value':'x'},{'type':'int','value':4}]}]"),
        TMJ("'layers':[],'properties':{'n':2.5,'b':true,'s':'two\\nlines','c':{'m':7},"
            "'l':['x',4]},'propertytypes':{'n':'float'}")};
    sw_tiled_map *map = load_text(texts[_i]);
    sw_span all = map->properties;
    ck_assert_double_eq(sw_tiled_find_property(all, "n")->number, 2.5);
    ck_assert_str_eq(sw_tiled_find_property(all, "n")->text, "2.5");
    ck_assert_uint_eq(sw_tiled_find_property(all, "b")->type, SW_TILED_BOOL);
    ck_assert_double_eq(sw_tiled_find_property(all, "b")->number, 1);
    ck_assert_str_eq(sw_tiled_find_property(all, "s")->text, "two\nlines");
    ck_assert_double_eq(
        sw_tiled_find_property(sw_tiled_find_property(all, "c")->members, "m")->number, 7);
    ck_assert_double_eq(
        SW_AT(sw_tiled_property, sw_tiled_find_property(all, "l")->members, 1)->number, 4);
    ck_assert_ptr_null(sw_tiled_find_property(all, "none"));
    sw_tiled_destroy(map);
}
END_TEST

static const sw_tiled_property *item_at(const sw_tiled_property *list, uint32_t index)
{
    ck_assert(list->type == SW_TILED_LIST && index < list->members.count);
    return SW_AT(sw_tiled_property, list->members, index);
}

START_TEST(lists_mean_the_same_at_any_depth_in_every_format)
{
    // A text, a list that holds a bool, and a class whose member "value" is a list of one number.
    const char *const texts[] = {
        TMX("<properties><property name='l' type='list'><item value='a'/>"
            "<item type='list'><item type='bool' value='true'/></item>"
            "<item type='class'><properties><property name='value' type='list'>"
            "<item type='int' value='3'/></property></properties></item></property></properties>"),
        TMJ("'layers':[],'properties':[{'name':'l','type':'list','value':["
            "{'type':'string','value':'a'},{'type':'list','value':[{'type':'bool','value':true}]},"
            "{'type':'class','value':{'value':[{'type':'int','value':3}]}}]}]"),
        TMJ("'layers':[],'properties':{'l':['a',[true],{'value':[3]}]}")};
    sw_tiled_map *map = load_text(texts[_i]);
    const sw_tiled_property *list = sw_tiled_find_property(map->properties, "l");
    ck_assert_uint_eq(list->members.count, 3);
    ck_assert_str_eq(item_at(list, 0)->text, "a");
    ck_assert_uint_eq(item_at(item_at(list, 1), 0)->type, SW_TILED_BOOL);
    ck_assert_uint_eq(item_at(list, 2)->type, SW_TILED_CLASS);
    ck_assert_double_eq(
        item_at(sw_tiled_find_property(item_at(list, 2)->members, "value"), 0)->number, 3);
    sw_tiled_destroy(map);
}
END_TEST

START_TEST(a_tile_takes_the_properties_of_its_shapes_group_but_its_own_win)
{
    const char *const texts[] = {
        TMX("<tileset firstgid='1'><tile id='0'><properties><property name='both' value='tile'/>"
            "</properties><objectgroup><properties><property name='both' value='group'/>"
            "<property name='collides' type='bool' value='true'/></properties></objectgroup></tile>"
            "</tileset>"),
        TMJ("'layers':[],'tilesets':[{'firstgid':1,'tiles':[{'id':0,"
            "'properties':[{'name':'both','value':'tile'}],'objectgroup':{'properties':["
            "{'name':'both','value':'group'},{'name':'collides','value':true}]}}]}]"),
        TMJ("'layers':[],'tilesets':[{'firstgid':1,'tileproperties':{'0':{'both':'tile'}},"
            "'tiles':{'0':{'objectgroup':{'properties':{'both':'group','collides':true}}}}}]")};
    sw_tiled_map *map = load_text(texts[_i]);
    sw_span properties = sw_tiled_find_tile(map, 1)->properties;
    ck_assert_uint_eq(properties.count, 2);
    ck_assert_str_eq(sw_tiled_find_property(properties, "both")->text, "tile");
    ck_assert_double_eq(sw_tiled_find_property(properties, "collides")->number, 1);
    sw_tiled_destroy(map);
}
END_TEST

START_TEST(a_template_keeps_its_size_unless_both_sides_are_given)
{
    const char *const texts[] = {
        TMX("<objectgroup><object template='t' width='64'/><object template='t' height='64'/>"
            "<object template='t' width='64' height='0'/><object template='t' width='0' "
            "height='0'/>"
            "<object template='t' width='-5' height='6'/><object template='t' width='5' "
            "height='6'/>"
            "<object width='64'/></objectgroup>"),
        TMJ("'layers':[{'type':'objectgroup','objects':[{'template':'t','width':64},"
            "{'template':'t','height':64},{'template':'t','width':64,'height':0},"
            "{'template':'t','width':0,'height':0},{'template':'t','width':-5,'height':6},"
            "{'template':'t','width':5,'height':6},{'width':64}]}]")};
    const sw_vec2 sizes[] = {{32, 20}, {32, 20}, {32, 20}, {32, 20}, {32, 20}, {5, 6}, {64, 0}};
    sw_tiled_map *map = load(FILES(
        {"map", texts[_i], 0}, {"t", "<template><object width='32' height='20'/></template>", 0}));
    for (uint32_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        sw_vec2 size = object_at(map, 0, i)->size;
        ck_assert_msg(size.x == sizes[i].x && size.y == sizes[i].y, "object %u", i);
    }
    sw_tiled_destroy(map);
}
END_TEST

START_TEST(old_json_tilesets_key_their_tiles_by_id)
{
    sw_tiled_map *map = load_text(
        TMJ("'layers':[],'tilesets':[{'firstgid':5,'tiles':{'10':{'type':'a'},'2':{'class':'b'}},"
            "'tileproperties':{'10':{'collides':true},'3':{'collides':'true'}}}]"));
    ck_assert_str_eq(sw_tiled_find_tile(map, 15 | SW_TILED_TURN_120)->class_name, "a");
    ck_assert_str_eq(sw_tiled_find_tile(map, 7)->class_name, "b");
    ck_assert_uint_eq(sw_tiled_find_tile(map, 15)->properties.count, 1);
    ck_assert_uint_eq(sw_tiled_find_tile(map, 8)->properties.count, 1);
    ck_assert_ptr_null(sw_tiled_find_tile(map, 9));
    ck_assert_ptr_null(sw_tiled_find_tileset(map, 4));
    sw_tiled_destroy(map);
}
END_TEST

START_TEST(formats_mix_and_each_file_is_read_once)
{
    test_file *files = FILES(
        {"maps/a.tmx",
         TMX("<tileset firstgid='1' name='first' tilecount='9'/><tileset firstgid='10' "
             "source='..\\sets\\t.tsj'/>"
             "<objectgroup><object id='1' template='../kit/crate.tj' x='5'/>"
             "<object id='2' template='./../kit/crate.tj' name='own' rotation='0' width='3' "
             "height='4'>"
             "<properties><property name='hp' type='int' value='9'/></properties></object>"
             "<object template='../kit/bush.tx'/><object "
             "template='../kit/ramp.tx'/></objectgroup>"),
         0},
        {"sets/t.tsj",
         "{'name':'t','tilewidth':8,'tileheight':9,'tilecount':4,'tiles':[{'id':2,'type':'Crate'}]"
         "}",
         0},
        {"sets/u.tsx",
         "<tileset name='u'><tile id='0'><image width='30' height='40'/></tile></tileset>", 0},
        {"kit/crate.tj",
         "{'type':'template','tileset':{'firstgid':1,'source':'../sets/"
         "t.tsj'},'object':{'name':'crate',"
         "'gid':2147483651,'rotation':90,'properties':[{'name':'hp','value':1},{'name':'wood','"
         "value':true}]}}",
         0},
        {"kit/bush.tx",
         "<template><tileset firstgid='1' source='../sets/u.tsx'/><object gid='1'/></template>", 0},
        {"kit/ramp.tx",
         "<template><object class='R'><polygon points='0,0 4,0 4,-2.5'/></object></template>", 0});
    sw_tiled_map *map = load(files);
    for (const test_file *file = files; file->path; file++) {
        ck_assert_msg(file->reads == 1, "%s was read %d times", file->path, file->reads);
    }
    const sw_tiled_object *crate = object_at(map, 0, 0);
    ck_assert_uint_eq(crate->gid, 12 | SW_TILED_FLIP_X);
    ck_assert_str_eq(crate->class_name, "Crate");
    ck_assert_str_eq(crate->template_path, "kit/crate.tj");
    ck_assert(crate->position.x == 5 && crate->size.y == 9);
    ck_assert_float_eq_tol(crate->rotation, 1.5707963f, 1e-6f);

    const sw_tiled_object *own = object_at(map, 0, 1);
    ck_assert_str_eq(own->name, "own");
    ck_assert(own->rotation == 0 && own->size.x == 3 && own->properties.count == 2);
    ck_assert_double_eq(sw_tiled_find_property(own->properties, "hp")->number, 9);

    // The map does not list this one's tileset.
    ck_assert_str_eq(sw_tiled_find_tileset(map, object_at(map, 0, 2)->gid)->name, "u");
    ck_assert_float_eq(object_at(map, 0, 2)->size.y, 40);
    ck_assert_uint_eq(object_at(map, 0, 3)->shape, SW_TILED_POLYGON);
    ck_assert_float_eq(SW_AT(sw_vec2, object_at(map, 0, 3)->points, 2)->y, -2.5f);
    sw_tiled_destroy(map);
}
END_TEST

void add_loading_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "loading");
    tcase_add_test(tests, every_encoding_gives_the_same_cells);
    tcase_add_test(tests, files_as_people_save_them_load_alike);
    tcase_add_loop_test(tests, chunks_may_be_negative_and_far_apart, 0, 2);
    tcase_add_test(tests, groups_pass_on_offset_and_visibility);
    tcase_add_loop_test(tests, properties_load_in_old_and_new_forms, 0, 3);
    tcase_add_loop_test(tests, lists_mean_the_same_at_any_depth_in_every_format, 0, 3);
    tcase_add_loop_test(tests, a_tile_takes_the_properties_of_its_shapes_group_but_its_own_win, 0,
                        3);
    tcase_add_loop_test(tests, a_template_keeps_its_size_unless_both_sides_are_given, 0, 2);
    tcase_add_test(tests, old_json_tilesets_key_their_tiles_by_id);
    tcase_add_test(tests, formats_mix_and_each_file_is_read_once);
}
