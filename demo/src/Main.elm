port module Main exposing (main)

{-| Three small apps, each slow in its own way and with a switch that applies the real fix, and one that will be slow.
-}

import Browser
import Html exposing (Html, button, div, input, label, nav, p, span, strong, text)
import Html.Attributes exposing (checked, class, classList, id, type_)
import Html.Events exposing (onCheck, onClick)
import Scene.Guests as Guests
import Scene.Report as Report
import Scene.Search as Search
import Scene.Swarm as Swarm
import Set exposing (Set)


{-| Tells the page which fix was switched, so that it can set the prediction beside the result.
-}
port fixSwitched : { fix : String, on : Bool } -> Cmd msg


{-| Tells the page that a scene, or the amount of work in it, is new, so that what was recorded no longer applies.
-}
port sceneChanged : { scene : String, fixed : Bool } -> Cmd msg


{-| The page times a rehearsal of the report, and tells how many milliseconds it took.
-}
port rehearse : (() -> msg) -> Sub msg


port timed : (Float -> msg) -> Sub msg


type Scene
    = SearchScene
    | SwarmScene
    | ReportScene
    | GuestsScene


type alias Model =
    { scene : Scene
    , fixes : Set String
    , search : Search.Model
    , swarm : Swarm.Model
    , report : Report.Model
    , guests : Guests.Model
    }


type alias Flags =
    { scene : String, guests : Guests.Flags }


type Msg
    = Opened Scene
    | Rehearsed
    | Timed Float
    | Switched String Bool
    | Search Search.Msg
    | Swarm Swarm.Msg
    | Report Report.Msg
    | Guests Guests.Msg


main : Program Flags Model Msg
main =
    Browser.element { init = init, update = update, subscriptions = subscriptions, view = view }


init : Flags -> ( Model, Cmd Msg )
init flags =
    let
        scene : Scene
        scene =
            List.filter (\one -> slug one == flags.scene) scenes |> List.head |> Maybe.withDefault SearchScene
    in
    ( { scene = scene, fixes = Set.empty, search = Search.init, swarm = Swarm.init, report = Report.init, guests = Guests.init flags.guests }, Cmd.none )


announce : Model -> ( Model, Cmd Msg )
announce model =
    ( model, sceneChanged { scene = slug model.scene, fixed = not (Set.isEmpty model.fixes) } )


update : Msg -> Model -> ( Model, Cmd Msg )
update msg model =
    let
        isFixed : String -> Bool
        isFixed fix =
            Set.member fix model.fixes
    in
    case msg of
        Opened scene ->
            announce { model | scene = scene, fixes = Set.empty }

        Rehearsed ->
            ( { model | report = Report.rehearse model.report }, Cmd.none )

        Timed ms ->
            announce { model | report = Report.fitted ms }

        Switched fix on ->
            ( { model
                | fixes =
                    if on then
                        Set.singleton fix

                    else
                        Set.empty
              }
            , fixSwitched { fix = fix, on = on }
            )

        Search inner ->
            ( { model | search = Search.update (isFixed "keys") inner model.search }, Cmd.none )

        Swarm inner ->
            let
                next : Model
                next =
                    { model | swarm = Swarm.update (isFixed "grid") inner model.swarm }
            in
            if Swarm.changesCount inner then
                announce next

            else
                ( next, Cmd.none )

        Report inner ->
            Report.update { glossary = isFixed "glossary", totals = isFixed "totals" } inner model.report
                |> Tuple.mapBoth (\report -> { model | report = report }) (Cmd.map Report)

        Guests inner ->
            ( { model | guests = Guests.update inner model.guests }, Cmd.none )


subscriptions : Model -> Sub Msg
subscriptions model =
    if model.scene == SwarmScene then
        Sub.map Swarm (Swarm.subscriptions model.swarm)

    else
        Sub.batch [ rehearse (always Rehearsed), timed Timed, Sub.map Report Report.subscriptions ]


scenes : List Scene
scenes =
    [ SearchScene, SwarmScene, ReportScene, GuestsScene ]


{-| A scene's name in a link.
-}
slug : Scene -> String
slug scene =
    case scene of
        SearchScene ->
            "typing"

        SwarmScene ->
            "frames"

        ReportScene ->
            "load"

        GuestsScene ->
            "growth"


title : Scene -> String
title scene =
    case scene of
        SearchScene ->
            "Slow typing"

        SwarmScene ->
            "Dropped frames"

        ReportScene ->
            "A slow load"

        GuestsScene ->
            "More data"


view : Model -> Html Msg
view model =
    div []
        [ nav [] (List.map (viewTab model.scene) scenes)
        , div [ class "scene" ] (viewScene model)
        ]


viewTab : Scene -> Scene -> Html Msg
viewTab current scene =
    button [ classList [ ( "current", scene == current ) ], onClick (Opened scene) ] [ text (title scene) ]


viewScene : Model -> List (Html Msg)
viewScene model =
    case model.scene of
        SearchScene ->
            [ p [] [ text "Type a name. It lags, and the fuzzy matching looks guilty. Is it? Ask the profiler." ]
            , viewFix model "keys" "Work out each sort key once" "List.sortBy calls its function again for every comparison."
            , Html.map Search (Search.view model.search)
            ]

        SwarmScene ->
            [ p [] [ text "Start the swarm, and add dots until it stutters. The gain stops at the display's rate." ]
            , viewFix model "grid" "Look only at nearby dots" "A grid spares comparing every dot with every other."
            , Html.map Swarm (Swarm.view model.swarm)
            ]

        ReportScene ->
            [ p [] [ text "Load the report a few times. Its hottest function runs while the server is still answering." ]
            , viewFix model "glossary" "Fix the hottest function" "Report.glossary uses a Set instead of List.member."
            , viewFix model "totals" "Fix the one that matters" "Report.totals uses a Dict instead of a list of pairs."
            , Html.map Report (Report.view model.report)
            ]

        GuestsScene ->
            [ p [] [ text "Press the button: it answers at once. Would it with more guests? Choose ×10 or ×100 in the overlay." ]
            , Html.map Guests (Guests.view model.guests)
            ]


viewFix : Model -> String -> String -> String -> Html Msg
viewFix model fix action reason =
    label [ class "fix" ]
        [ input [ id ("fix-" ++ fix), type_ "checkbox", checked (Set.member fix model.fixes), onCheck (Switched fix) ] []
        , span [] [ strong [] [ text action ], text (" " ++ reason) ]
        ]
